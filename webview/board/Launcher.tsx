import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { Card, Contestant, LaunchChoices } from '../../extension/protocol/board';
import type { Place } from '../../extension/protocol/conversation';
import { isActive } from '../../extension/protocol/stages';
import { navigate } from '../panel/location';
import { Button, LinkButton } from '../ui/controls';
import { Notice, ProblemNotice } from '../ui/feedback';
import { Checkbox } from '../ui/fields';
import { frame, useKept } from '../ui/host';
import { useAction } from '../ui/requests';
import { host } from './cards';
import { PromptBox } from './PromptBox';

const nameOf = ({ agent, model }: Contestant) => (model ? `${agent} · ${model}` : agent);
const keyOf = ({ backend, folder }: LaunchChoices['folders'][number]) => `${backend} ${folder}`;

/** Starts a task with one agent, or a race between several. */
export function Launcher({
  choices: { agents, folders },
  cards,
  racing,
}: {
  choices: LaunchChoices;
  cards: Card[];
  racing: boolean;
}) {
  const [prompt, setPrompt] = useKept('board.prompt', '');
  const [ticked, setTicked] = useState<string[]>();
  const [folder, setFolder] = useState<string>();
  const [place, setPlace] = useState<Place>('worktree');
  const { busy, problem, run } = useAction();
  const chosen = agents.filter((agent, index) => ticked?.includes(nameOf(agent)) ?? index < (racing ? 2 : 1));
  const target = folders.find((one) => keyOf(one) === folder) ?? folders[0];

  if (agents.length === 0) {
    const label = l10n.t('Set up an agent');
    return (
      <Notice>
        {l10n.t('No agent is ready yet.')}{' '}
        <LinkButton onClick={() => void frame.runFix({ label, command: 'agentCanvas.setUp' })}>{label}</LinkButton>
      </Notice>
    );
  }
  if (!target) return <Notice>{l10n.t('Open a folder to give an agent a task.')}</Notice>;

  const isRace = chosen.length > 1;
  const where = isRace && place === 'folder' ? 'worktree' : place;
  const occupant =
    where === 'folder' && cards.find(({ directory, status }) => directory === target.folder && isActive(status));
  const ready = !busy && !!prompt.trim() && chosen.length > 0;
  const start = () =>
    ready &&
    run(async () => {
      const race = await host.launch({
        prompt,
        backend: target.backend,
        folder: target.folder,
        where,
        contestants: chosen,
      });
      setPrompt('');
      if (race) navigate({ tab: 'board', subject: `race:${race}` });
    });

  return (
    <div className="launcher">
      <PromptBox
        label={l10n.t('Describe a task. Tick several agents to race them.')}
        focused={racing}
        value={prompt}
        onChange={setPrompt}
        onSend={start}
      />
      <div className="spread">
        <div className="actions">
          <select
            aria-label={l10n.t('Folder')}
            title={target.folder}
            value={keyOf(target)}
            onChange={(event) => setFolder(event.target.value)}
          >
            {folders.map((one) => (
              <option key={keyOf(one)} value={keyOf(one)}>
                {one.label}
              </option>
            ))}
          </select>
          <select
            aria-label={l10n.t('Place')}
            value={where}
            onChange={(event) => setPlace(event.target.value as Place)}
          >
            <option value="worktree">{l10n.t('New worktree')}</option>
            <option value="folder" disabled={isRace}>
              {l10n.t('In place')}
            </option>
            <option value="container">{l10n.t('Container')}</option>
          </select>
          {agents.map((agent) => (
            <Checkbox
              key={nameOf(agent)}
              label={nameOf(agent)}
              value={chosen.includes(agent)}
              onChange={(wanted) =>
                setTicked(agents.filter((other) => (other === agent ? wanted : chosen.includes(other))).map(nameOf))
              }
            />
          ))}
        </div>
        <Button primary disabled={!ready} onClick={start}>
          {isRace ? l10n.t('Race {0} agents', chosen.length) : l10n.t('Start')}
        </Button>
      </div>
      {occupant && (
        <Notice level="warning">
          {l10n.t('“{0}” is already working in this folder. A new worktree keeps the two apart.', occupant.title)}
        </Notice>
      )}
      <ProblemNotice problem={problem} />
    </div>
  );
}
