import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { AgentView } from '../../extension/protocol/agent-settings';
import { Icon, LinkButton } from '../ui/controls';
import { frame } from '../ui/host';

interface Props {
  agents: AgentView[];
  chosen?: string;
  hasEditorModels: boolean;
  onChoose: (id: string) => void;
}

export function AgentCards({ agents, chosen, hasEditorModels, onChoose }: Props) {
  // What the machine already has comes first. The order then holds, so that no card moves from under the pointer.
  const [first] = useState(() => agents.filter(({ access }) => access.ready).map(({ id }) => id));
  const ordered = agents.toSorted((a, b) => Number(first.includes(b.id)) - Number(first.includes(a.id)));
  const describe = ({ kind, access }: AgentView) => {
    if (access.ready) return access.summary;
    if (kind === 'acp') return l10n.t('Sign in, or enter a key.');
    return hasEditorModels
      ? l10n.t('No key needed: it can use your VS Code models.')
      : l10n.t('Any model, hosted or local.');
  };
  const addAgent = () =>
    void frame.runFix({ label: '', command: 'agentCanvas.openSettings', args: ['agents', 'new-acp'] });

  return (
    <>
      <div className="agent-cards">
        {ordered.map((agent) => (
          <button key={agent.id} type="button" aria-pressed={agent.id === chosen} onClick={() => onChoose(agent.id)}>
            <strong className="spread">
              {agent.name} {agent.access.ready && <Icon name="pass-filled" />}
            </strong>
            <span className="muted">{describe(agent)}</span>
          </button>
        ))}
      </div>
      <p>
        <LinkButton onClick={addAgent}>{l10n.t('Add another ACP program…')}</LinkButton>
      </p>
    </>
  );
}
