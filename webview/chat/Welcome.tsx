import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { Home } from '../../extension/protocol/chat';
import { stageOf, stateOf } from '../../extension/protocol/stages';
import { Button, Icon } from '../ui/controls';
import { frame } from '../ui/host';
import { attempt, chat, host, useChat } from './state/chat';

export const setUp = () => void frame.runFix({ label: '', command: 'agentCanvas.setUp' });

export function Welcome() {
  const home = useChat((state) => state.home);
  return (
    <div className="welcome">
      {home && (
        <>
          <div className="greeting">
            <Icon name="comment-discussion-sparkle" />
            {home.agents.some(({ ready }) => ready) ? <Invitation starters={!home.recent.length} /> : <FirstRun />}
          </div>
          {home.recent.length > 0 && <Recent recent={home.recent} />}
        </>
      )}
    </div>
  );
}

function FirstRun() {
  return (
    <>
      <h2>{l10n.t('Choose an agent to begin')}</h2>
      <p>
        {l10n.t('Use OpenHands with any model, or Claude Code, Codex, Gemini CLI and others that you already have.')}
      </p>
      <Button primary onClick={setUp}>
        {l10n.t('Set up an agent')}
      </Button>
    </>
  );
}

function Invitation({ starters }: { starters: boolean }) {
  const prompts = [
    l10n.t('Explain how this project is organised'),
    l10n.t('Run the tests and fix what fails'),
    l10n.t('Review my uncommitted changes'),
  ];
  return (
    <>
      <h2>{l10n.t('What should the agent do?')}</h2>
      <p>{l10n.t('You can review every change, and rewind any turn.')}</p>
      {starters &&
        prompts.map((text) => (
          <button
            key={text}
            className="starter"
            onClick={() => chat.set({ intent: { add: { text }, focus: 'composer' } })}
          >
            {text}
          </button>
        ))}
    </>
  );
}

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

function ago(elapsed: number): string {
  const [unit, length] = UNITS.find(([, size]) => elapsed >= size) ?? ['second', Infinity];
  const format = new Intl.RelativeTimeFormat(document.documentElement.lang, { style: 'narrow', numeric: 'auto' });
  return format.format(-Math.floor(elapsed / length), unit);
}

function Recent({ recent }: Pick<Home, 'recent'>) {
  const [now] = useState(Date.now);
  return (
    <nav className="recent" aria-label={l10n.t('Recent conversations')}>
      <h2>{l10n.t('Recent')}</h2>
      {recent.map((summary) => {
        const { name, icon, color } = stateOf(summary);
        return (
          <button key={summary.id} onClick={() => void attempt(host.open(summary.id))}>
            <span style={{ display: 'flex', color: color && `var(--vscode-${color.replace('.', '-')})` }}>
              <Icon name={icon} spin={icon === 'loading'} />
            </span>
            <span className="truncate">{summary.title}</span>
            <small>{stageOf(summary) === 'done' ? ago(now - summary.updatedAt) : name}</small>
          </button>
        );
      })}
    </nav>
  );
}
