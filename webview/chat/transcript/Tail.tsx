import * as l10n from '@vscode/l10n';
import type { Message } from '../../../extension/protocol/conversation';
import { Icon } from '../../ui/controls';
import { useChat } from '../state/chat';
import { Reply, Thought } from './Reply';

/** What follows the last row. Only this renders again as a reply streams. */
export function Tail({ sending }: { sending: Message[] }) {
  const draft = useChat((state) => state.known.draft);
  const queued = useChat((state) => state.known.detail?.queue);
  const lastSaid = useChat(({ known }) => known.rows.get(known.total - 1));
  const hasArrived = ({ text }: Message) =>
    (lastSaid?.kind === 'user' && lastSaid.text === text) || queued?.some((message) => message.text === text);
  return (
    <div className="tail">
      {draft?.reasoning && (
        <div className="row thought-row">
          <Thought id={draft.id} text={draft.reasoning} live={!draft.text} />
        </div>
      )}
      {draft?.text && (
        <div className="row agent-row">
          <Reply id={draft.id} text={draft.text} />
        </div>
      )}
      {sending
        .filter((message) => !hasArrived(message))
        .map(({ text }, index) => (
          <div key={index} className="row user-row">
            <div className="bubble plain-text">{text}</div>
          </div>
        ))}
      {!draft && <Activity sending={sending.length > 0} />}
    </div>
  );
}

function Activity({ sending }: { sending: boolean }) {
  const text = useChat(({ known: { detail, total, rows, number } }) => {
    if (!detail || (number === undefined && !total)) return l10n.t('Loading…');
    const { status, queued } = detail.summary;
    if (status !== 'working') return sending ? l10n.t('Sending…') : undefined;
    if (!detail.connected) return l10n.t('Connecting…');
    if (queued) return l10n.t('Waiting for other agents to finish…');
    const last = rows.get(total - 1);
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
