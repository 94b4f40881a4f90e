import * as l10n from '@vscode/l10n';
import type { Message } from '../../../extension/protocol/conversation';
import { Icon } from '../../ui/controls';
import { useChat } from '../state/chat';
import { rowIn } from '../state/patches';

/** What follows the last row: messages on their way, and a sign of life. */
export function Tail({ sending }: { sending: Message[] }) {
  const streaming = useChat((state) => state.known.draft !== undefined);
  const queued = useChat((state) => state.known.detail?.queue);
  const lastSaid = useChat(({ known }) => rowIn(known.rows, known.total - 1));
  const hasArrived = ({ text }: Message) =>
    (lastSaid?.kind === 'user' && lastSaid.text === text) || queued?.some((message) => message.text === text);
  return (
    <div className="tail">
      {sending
        .filter((message) => !hasArrived(message))
        .map(({ text }, index) => (
          <div key={index} className="row user-row">
            <div className="bubble plain-text">{text}</div>
          </div>
        ))}
      {!streaming && <Activity sending={sending.length > 0} />}
    </div>
  );
}

function Activity({ sending }: { sending: boolean }) {
  const text = useChat(({ known: { detail, total, rows, number }, problem }) => {
    if (!detail || (number === undefined && !total)) return problem ? undefined : l10n.t('Loading…');
    const { status, queued } = detail.summary;
    if (status !== 'working') return sending ? l10n.t('Sending…') : undefined;
    if (!detail.connected) return l10n.t('Connecting…');
    if (queued) return l10n.t('Waiting for other agents to finish…');
    const last = rowIn(rows, total - 1);
    return last?.kind === 'tool' && last.state === 'running' ? undefined : l10n.t('Working…');
  });
  return (
    text && (
      <div className="row activity">
        <Icon name="loading" spin />
        {text}
      </div>
    )
  );
}
