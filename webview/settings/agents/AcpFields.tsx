import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { ModelOffer } from '../../../extension/protocol/agent-settings';
import { LinkButton } from '../../ui/controls';
import { ProblemNotice } from '../../ui/feedback';
import { TextArea, TextField } from '../../ui/fields';
import { useAction } from '../../ui/requests';
import { Fold } from './EditorForm';
import { SuggestedField } from './fields';
import { host } from './host';
import type { PartProps } from './part';

export function AcpFields({ backend, draft, change }: PartProps) {
  const [offers, setOffers] = useState<ModelOffer[]>();
  const discovery = useAction();
  const discover = () => discovery.run(async () => setOffers(await host.agentModels(backend, draft.id!)));
  const modelHint = offers
    ? l10n.t('Models on offer: {0}', offers.map(({ id }) => id).join(', ') || l10n.t('none'))
    : draft.id && (
        <LinkButton disabled={discovery.busy} onClick={() => void discover()}>
          {l10n.t('Ask the agent for its models')}
        </LinkButton>
      );
  const command = (
    <TextField
      label={l10n.t('Command')}
      hint={
        draft.preset
          ? l10n.t('Runs in place of the version that Agent Canvas downloads.')
          : l10n.t(
              'As you would type it in a terminal on the backend. It must speak ACP on its standard input and output.',
            )
      }
      placeholder={draft.preset ? '' : 'npx -y my-agent --acp'}
      value={String(draft.command ?? '')}
      onChange={(text) => change({ command: text })}
    />
  );

  return (
    <>
      {!draft.preset && command}
      <SuggestedField
        label={l10n.t('Model')}
        hint={modelHint}
        placeholder={l10n.t('The agent’s own default')}
        suggestions={offers?.map(({ id }) => id)}
        value={draft.model ?? ''}
        onChange={(model) => change({ model })}
      />
      <ProblemNotice problem={discovery.problem} />
      <Fold title={draft.preset ? l10n.t('Command and environment') : l10n.t('Environment')}>
        {draft.preset && command}
        <TextArea
          label={l10n.t('Environment variables')}
          hint={l10n.t('One NAME=value on each line. They are saved as plain text: keys belong under Secrets.')}
          spellCheck={false}
          value={typeof draft.env === 'string' ? draft.env : ''}
          onChange={(env) => change({ env })}
        />
      </Fold>
    </>
  );
}
