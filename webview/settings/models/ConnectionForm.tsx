import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { WithKeys } from '../../../extension/protocol/agent-settings';
import type { Connection, ConnectionDraft } from '../../../extension/protocol/agents';
import { TextField } from '../../ui/fields';
import { EditorForm } from '../agents/EditorForm';
import { host } from '../agents/host';
import { AddressFields } from './AddressFields';

interface Props {
  connection?: WithKeys<Connection>;
  onSaved: () => unknown;
  cancel?: () => void;
}

export function ConnectionForm({ connection, onSaved, cancel }: Props) {
  const [draft, setDraft] = useState<ConnectionDraft>(connection ?? { name: '' });
  const change = (fields: Partial<ConnectionDraft>) => setDraft({ ...draft, ...fields });
  return (
    <EditorForm
      title={connection ? l10n.t('Edit {0}', connection.name) : l10n.t('New connection')}
      save={() => host.saveConnection(draft).then(onSaved)}
      cancel={cancel}
    >
      <TextField label={l10n.t('Name')} value={draft.name} onChange={(name) => change({ name })} />
      <AddressFields value={draft} stored={connection?.stored} change={change} />
    </EditorForm>
  );
}
