import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { AgentView, PresetView } from '../../extension/protocol/agent-settings';
import type { KeyChanges } from '../../extension/protocol/agents';
import { AccessNotice, CredentialFields } from '../settings/agents/Credentials';
import { EditorForm } from '../settings/agents/EditorForm';
import { host, useSaved } from '../settings/agents/host';
import { ConnectionForm } from '../settings/models/ConnectionForm';
import { ModelForm } from '../settings/models/ModelForm';
import { EDITOR } from '../settings/models/providers';
import { LinkButton } from '../ui/controls';
import { WhenLoaded } from '../ui/feedback';
import { occasion, onboarding } from './host';

interface Props {
  agent: AgentView;
  preset?: PresetView;
  canSignIn: boolean;
  hasEditorModels: boolean;
}

export function CredentialsStep({ agent, preset, canSignIn, hasEditorModels }: Props) {
  const [isChanging, setChanging] = useState(Boolean(occasion.failed));
  const [verdict, setVerdict] = useState<string>();
  const isOpen = isChanging || !agent.access.ready;
  const onSaved = async (note?: string) => {
    if (occasion.failed) return onboarding.revive();
    setVerdict(note);
    setChanging(false);
  };

  if (agent.kind === 'acp' && !preset) return <p>{agent.access.summary}</p>;
  if (!isOpen) {
    return (
      <p>
        {agent.access.summary} {verdict} <LinkButton onClick={() => setChanging(true)}>{l10n.t('Change')}</LinkButton>
      </p>
    );
  }
  if (!preset) return <AgentModel {...{ agent, hasEditorModels, onSaved }} />;
  return (
    <>
      <AccessNotice agent={agent} canSignIn={canSignIn} />
      <AgentKeys {...{ agent, preset, onSaved }} />
    </>
  );
}

type OnSaved = (note?: string) => Promise<void>;

function AgentKeys({ agent, preset, onSaved }: { agent: AgentView; preset: PresetView; onSaved: OnSaved }) {
  const [keys, setKeys] = useState<KeyChanges>({});
  const draft = { ...agent, keys };
  const save = async (wasAccepted?: unknown) => {
    await host.saveAgent(draft);
    await onSaved(
      wasAccepted ? l10n.t('The provider accepted the key.') : l10n.t('The first message will show whether it works.'),
    );
  };
  return (
    <EditorForm test={() => host.testAgent(occasion.backend.id, draft)} save={save}>
      <CredentialFields preset={preset} saved={agent} value={keys} onChange={setKeys} />
    </EditorForm>
  );
}

function AgentModel({
  agent,
  hasEditorModels,
  onSaved,
}: Pick<Props, 'agent' | 'hasEditorModels'> & { onSaved: OnSaved }) {
  return (
    <WhenLoaded load={useSaved(() => host.models())}>
      {({ models, connections }) => {
        const model =
          models.find(({ name }) => name === occasion.failed?.model) ??
          models.find(({ id }) => id === agent.model) ??
          models[0];
        const shared = connections.find(({ id }) => id === model?.connection);
        if (shared) return <ConnectionForm connection={shared} onSaved={() => onSaved()} />;
        return (
          <ModelForm
            {...{ model, connections }}
            backend={occasion.backend.id}
            firstProvider={hasEditorModels ? EDITOR : undefined}
            onSaved={() => onSaved()}
          />
        );
      }}
    </WhenLoaded>
  );
}
