import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { AgentView } from '../../extension/protocol/agent-settings';
import { Button, Progress } from '../ui/controls';
import { ProblemNotice } from '../ui/feedback';
import { TextArea } from '../ui/fields';
import { useAction } from '../ui/requests';
import { occasion, onboarding } from './host';

export function Hello({ agent }: { agent: AgentView }) {
  const { folder } = occasion;
  const [prompt, setPrompt] = useState(
    folder
      ? l10n.t('Hello! In three sentences, what is this project? Do not change anything.')
      : l10n.t('Hello! In three sentences, what can you help me with?'),
  );
  return (
    <div className="form">
      <TextArea
        label={l10n.t('First message')}
        hint={folder && l10n.t('{0} works in {1}, and becomes your default agent.', agent.name, folder)}
        rows={2}
        value={prompt}
        onChange={setPrompt}
      />
      <Start
        label={l10n.t('Say hello')}
        run={() => onboarding.sayHello(agent.id, prompt)}
        primary={agent.access.ready}
      />
    </div>
  );
}

export function Revive({ title }: { title: string }) {
  return (
    <>
      <p>{l10n.t('“{0}” goes on by itself once you save. If you signed in instead, continue it here.', title)}</p>
      <Start label={l10n.t('Continue')} run={() => onboarding.revive()} />
    </>
  );
}

function Start({ label, run, primary }: { label: string; run: () => Promise<void>; primary?: boolean }) {
  const action = useAction();
  return (
    <>
      <ProblemNotice problem={action.problem} />
      <div className="actions">
        <Button primary={primary} disabled={action.busy} onClick={() => action.run(run)}>
          {label}
        </Button>
        {action.busy && <Progress>{l10n.t('Starting as soon as the backend is ready…')}</Progress>}
      </div>
    </>
  );
}
