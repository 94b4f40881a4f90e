import * as l10n from '@vscode/l10n';
import { useEffect, useState } from 'react';
import { chat } from './state/chat';
import { rowIn, type Known } from './state/patches';

const SPOKEN_CHARACTERS = 600;

function lastReply({ rows, total }: Known): string {
  const reply = [rowIn(rows, total - 1), rowIn(rows, total - 2)].find((row) => row?.kind === 'agent');
  return reply?.text ?? '';
}

function news(before: Known, after: Known): string | undefined {
  if (!after.detail) return undefined;
  const { summary, request } = after.detail;
  if (request && request.id !== before.detail?.request?.id) {
    const asked = [
      ...request.actions.map(({ detail }) => detail),
      ...(request.questions ?? []).map(({ text }) => text),
    ];
    return l10n.t('{0} needs your answer: {1}', summary.agent, asked.join('. '));
  }
  const previous = before.detail?.summary.status;
  if (!previous || previous === summary.status) return undefined;
  if (summary.status === 'working') return '';
  if (summary.status === 'failed') return l10n.t('{0} failed. {1}', summary.agent, summary.activity ?? '');
  return summary.status === 'idle' ? l10n.t('{0} finished. {1}', summary.agent, lastReply(after)) : undefined;
}

/** Tells a screen reader of requests and finished turns. The transcript itself is silent, or each token would be read. */
export function Announcer() {
  const [spoken, setSpoken] = useState('');
  useEffect(() => {
    let before = chat.state.known;
    return chat.subscribe(() => {
      const text = news(before, chat.state.known);
      before = chat.state.known;
      if (text !== undefined) setSpoken(text.slice(0, SPOKEN_CHARACTERS));
    });
  }, []);
  return (
    <div className="offscreen" aria-live="polite" aria-atomic>
      {spoken}
    </div>
  );
}
