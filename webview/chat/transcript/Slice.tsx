import { memo, useEffect, type ReactNode } from 'react';
import { pageOf } from '../../../extension/protocol/chat';
import { chat, host, useChat, useConversation } from '../state/chat';
import { draftRows, rowIn } from '../state/patches';
import { groupAt, type Group } from './groups';
import { Revealed } from './Revealed';
import { RowView } from './RowView';
import { GroupHeading } from './GroupHeading';

/** The virtual list counts slices, not lines: folding then changes heights, and never the index of anything. A page is whole slices. */
export const SLICE_ROWS = 5;
export const ROW_HEIGHT = 36;

const asked = new Set<string>();

/** Asks once for all the slices of a page, and not for those that are only mounted in passing. */
function askSoon(conversation: string, position: number): () => void {
  const first = pageOf(position);
  const key = `${conversation}/${first}`;
  const frame = requestAnimationFrame(() => {
    if (asked.has(key)) return;
    asked.add(key);
    void host.load(conversation, first).finally(() => asked.delete(key));
  });
  return () => cancelAnimationFrame(frame);
}

export const Slice = memo(function Slice({ first }: { first: number }) {
  const conversation = useConversation();
  const rows = useChat((state) => state.known.rows.get(pageOf(first)));
  const stale = useChat((state) => state.known.stale);
  const end = useChat((state) => Math.min(first + SLICE_ROWS, state.known.total));
  const toggled = useChat((state) => state.toggled);
  const reveal = useChat((state) => state.reveal);
  // Only the slices at the end render again as a reply streams.
  const draft = useChat(({ known }) => (known.total < first + SLICE_ROWS ? known.draft : undefined));
  const positions = Array.from({ length: end - first }, (_, index) => first + index);

  const incomplete = positions.some((position) => !rows?.has(position));
  useEffect(() => (incomplete ? askSoon(conversation, first) : undefined), [incomplete, conversation, first, stale]);

  const rowAt = (position: number) =>
    position < chat.state.known.total ? (rows?.get(position) ?? rowIn(stale, position)) : undefined;
  const holds = (group: Group | undefined, position = -1): group is Group =>
    group !== undefined && position >= group.first && position < group.first + group.steps.length;

  const lines: ReactNode[] = [];
  let group: Group | undefined;
  for (const position of positions) {
    const row = rowAt(position);
    if (!row) {
      lines.push(<div key={position} style={{ height: ROW_HEIGHT }} />);
      continue;
    }
    if (!holds(group, position)) group = groupAt(rowAt, position);
    const key = `group:${group?.first}`;
    const open = toggled[key] ?? false;
    if (group?.first === position) lines.push(<GroupHeading key={key} id={key} steps={group.steps} />);
    const isTarget = reveal?.position === position;
    if (group && !open && !isTarget && !(row.kind === 'tool' && row.state === 'running')) continue;
    lines.push(
      <div key={position} className={`row ${row.kind}-row${group ? ' grouped' : ''}${isTarget ? ' revealed' : ''}`}>
        <RowView row={row} revealed={isTarget} />
        {isTarget && <Revealed request={reveal} />}
      </div>,
    );
  }
  for (const [index, row] of draftRows(draft).entries()) {
    const position = end + index;
    if (position < first || position >= first + SLICE_ROWS) continue;
    lines.push(
      <div key={position} className={`row ${row.kind}-row`}>
        <RowView row={row} revealed={false} thinking={!draft!.text} />
      </div>,
    );
  }
  return lines;
});
