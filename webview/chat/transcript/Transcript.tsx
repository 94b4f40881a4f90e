import './transcript.css';
import * as l10n from '@vscode/l10n';
import { useCallback, useLayoutEffect, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { Virtualizer } from 'virtua';
import { Icon } from '../../ui/controls';
import { OpenFile } from '../../ui/text/Inline';
import type { FilePlace } from '../../ui/text/places';
import { attempt, chat, host, useChat, useConversation } from '../state/chat';
import { draftRows } from '../state/patches';
import { useStore } from '../state/store';
import { UnsentStore } from '../state/unsent';
import { useFollowing } from './following';
import { ROW_HEIGHT, Slice, SLICE_ROWS } from './Slice';
import { Tail } from './Tail';

export function Transcript() {
  const conversation = useConversation();
  const count = useChat(({ known }) => Math.ceil((known.total + draftRows(known.draft).length) / SLICE_ROWS));
  const reveal = useChat((state) => state.reveal);
  const scroller = useRef<HTMLDivElement>(null);
  const { following, follow, keepUp } = useFollowing(scroller, !reveal);
  const [unsent] = useState(() => UnsentStore.of(conversation));
  const sending = useStore(unsent, (state) => state.sending);

  useLayoutEffect(() => reveal && follow(false), [reveal, follow]);
  useLayoutEffect(() => {
    if (!sending.length) return;
    chat.set({ reveal: undefined });
    follow(true);
  }, [sending, follow]);

  const openFile = useCallback(
    ({ path, line }: FilePlace) => void attempt(host.openFile(conversation, path, line)),
    [conversation],
  );
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target instanceof HTMLTextAreaElement || (event.key !== 'Home' && event.key !== 'End')) return;
    event.preventDefault();
    scroller.current!.focus();
    // A row that is still being brought into view would pull the list back.
    chat.set({ reveal: undefined });
    follow(event.key === 'End');
    if (event.key === 'Home') scroller.current!.scrollTo({ top: 0 });
  };
  /** What the user unfolds should stay under the pointer, and not be pushed up by following the end. */
  const onClickCapture = ({ target }: MouseEvent) =>
    (target as Element).closest('[aria-expanded="false"]') && follow(false);

  const slices = useMemo(() => ({ length: count }), [count]);
  const revealed = reveal ? Math.floor(reveal.position / SLICE_ROWS) : -1;
  const kept = [...new Set([revealed, count - 2, count - 1])].filter((index) => index >= 0 && index < count);
  return (
    <div className="transcript-frame">
      <div
        ref={scroller}
        className="transcript"
        role="region"
        aria-label={l10n.t('Transcript')}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onClickCapture={onClickCapture}
      >
        <div className="column">
          <OpenFile value={openFile}>
            <Virtualizer
              data={slices}
              scrollRef={scroller}
              itemSize={SLICE_ROWS * ROW_HEIGHT}
              keepMounted={kept}
              onResize={keepUp}
            >
              {(_, index) => <Slice key={index} first={index * SLICE_ROWS} />}
            </Virtualizer>
            <Tail sending={sending} />
          </OpenFile>
        </div>
      </div>
      {!following && <JumpToEnd jump={() => follow(true)} />}
    </div>
  );
}

function JumpToEnd({ jump }: { jump: () => void }) {
  const [seen] = useState(chat.state.known);
  const hasNews = useChat(({ known }) => known.total !== seen.total || known.draft !== seen.draft);
  return (
    <button className={hasNews ? 'jump news' : 'jump'} onClick={jump}>
      <Icon name="arrow-down" />
      {hasNews ? l10n.t('New activity') : l10n.t('Latest')}
    </button>
  );
}
