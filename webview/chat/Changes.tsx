import * as l10n from '@vscode/l10n';
import { useEffect, type ReactNode } from 'react';
import type { ChangedFile } from '../../extension/protocol/chat';
import type { DiffStat } from '../../extension/protocol/conversation';
import { Icon, LinkButton } from '../ui/controls';
import { LineCounts } from '../ui/text/Diff';
import { chat, host, useChat, useConversation, useToggle } from './state/chat';
import { Stat } from './transcript/TurnEnd';

/** The size of what waits for review. It unfolds into the files, which follow the agent as it works. */
export function Changes({ stat, children }: { stat: DiffStat; children: ReactNode }) {
  const conversation = useConversation();
  const [open, toggle] = useToggle('changes');
  const changed = useChat((state) => (open ? state.changed : undefined));
  useEffect(() => {
    if (!open) return undefined;
    void host.listChanges.asEvent(conversation, true);
    return () => {
      void host.listChanges.asEvent(conversation, false);
      chat.set({ changed: undefined });
    };
  }, [conversation, open]);

  const review = (path?: string) => void host.run('review', conversation, { path });
  const more = changed ? changed.stat.files - changed.files.length : 0;
  return (
    <section className="changes" aria-label={l10n.t('Changed files')}>
      <div className="offer">
        <button aria-expanded={open} onClick={toggle}>
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
          <span>
            <Stat {...(changed?.stat ?? stat)} />
          </span>
        </button>
        <LinkButton onClick={() => review()}>{l10n.t('Review all')}</LinkButton>
        {children}
      </div>
      {changed && (
        <div className="changed-files">
          {changed.files.map((file) => (
            <FileRow key={file.path} {...file} show={() => review(file.path)} />
          ))}
          {more > 0 && <button onClick={() => review()}>{l10n.t('and {0} more', more)}</button>}
        </div>
      )}
    </section>
  );
}

function FileRow({ path, deleted, added, removed, show }: ChangedFile & { show: () => void }) {
  const start = path.lastIndexOf('/') + 1;
  const Name = deleted ? 'del' : 'span';
  return (
    <button title={path} onClick={show}>
      <Name className="truncate">{path.slice(start)}</Name>
      <small className="truncate">{path.slice(0, Math.max(start - 1, 0))}</small>
      <LineCounts added={added} removed={removed} />
    </button>
  );
}
