import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { KeyChanges, Options } from '../../../extension/protocol/agents';
import { WhenLoaded } from '../../ui/feedback';
import { useLoad } from '../../ui/requests';
import { EditorForm } from './EditorForm';
import { KeyField } from './fields';
import { host } from './host';
import { SchemaFields } from './SchemaFields';

/** The few settings that a server keeps for all of its OpenHands agents. */
export function BackendOptions({ backend, close }: { backend: string; close: () => void }) {
  const [edited, setEdited] = useState<Options>();
  const [keys, setKeys] = useState<KeyChanges>({});
  return (
    <WhenLoaded load={useLoad(() => host.backendOptions(backend))}>
      {({ fields, values, stored }) => {
        const shown = edited ?? values;
        const plain = fields
          .filter(({ secret }) => !secret)
          .map(({ key, default: usual }) => [key, shown[key] ?? usual]);
        const changedKeys = Object.entries(keys).filter(([, key]) => key !== '');
        const save = () => host.saveBackendOptions(backend, Object.fromEntries([...plain, ...changedKeys])).then(close);
        return (
          <EditorForm title={l10n.t('For all OpenHands agents on this backend')} save={save} cancel={close}>
            <SchemaFields fields={fields} value={shown} onChange={setEdited} />
            {fields
              .filter(({ secret }) => secret)
              .map(({ key, label, description }) => (
                <KeyField
                  key={key}
                  label={label}
                  hint={description}
                  isStored={stored.includes(key)}
                  value={keys[key]}
                  onChange={(value) => setKeys({ ...keys, [key]: value && value.trim() })}
                />
              ))}
          </EditorForm>
        );
      }}
    </WhenLoaded>
  );
}
