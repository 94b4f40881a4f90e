import { PAGE_ROWS, pageOf, type ChatDetail, type ChatPatch, type TextPatch } from '../../../extension/protocol/chat';
import type { Draft, Row } from '../../../extension/protocol/rows';

const MOST_PAGES = 120;

/** Rows by position, in pages by their first position. A page keeps its identity until one of its rows changes. */
type Rows = ReadonlyMap<number, ReadonlyMap<number, Row>>;

export const rowIn = (rows: Rows, position: number) => rows.get(pageOf(position))?.get(position);

/** What a page knows of a conversation. */
export interface Known {
  /** Of the last patch applied; absent until one has replaced what was remembered. */
  number?: number;
  total: number;
  rows: Rows;
  /** Rows from before the feed started over. They stand in, so that nothing jumps, until they are read again. */
  stale: Rows;
  draft?: Draft;
  detail?: ChatDetail;
}

export const NOTHING: Known = { total: 0, rows: new Map(), stale: new Map() };

const patchText = (text = '', [kept, added]: TextPatch) => text.slice(0, kept) + added;

/** Gives `undefined` when a patch before this one is missing. */
export function applyPatch(known: Known, patch: ChatPatch): Known | undefined {
  const fresh = patch.number === 0;
  if (!fresh && patch.number - 1 !== known.number) return undefined;
  const base: Known = fresh ? { ...NOTHING, stale: known.rows } : known;
  const { draft } = patch;
  return {
    number: patch.number,
    total: patch.total,
    rows: patch.rows ? merge(base.rows, patch.rows) : base.rows,
    stale: base.stale,
    detail: patch.detail ?? base.detail,
    draft: draft
      ? {
          id: draft.id,
          text: patchText(base.draft?.text, draft.text),
          reasoning: patchText(base.draft?.reasoning, draft.reasoning),
        }
      : draft === null
        ? undefined
        : base.draft,
  };
}

/** The pages that arrived first make room; they are asked for again when they come into view. */
function merge(rows: Rows, arrived: [number, Row][]): Rows {
  const changed = [...Map.groupBy(arrived, ([position]) => pageOf(position))].map(
    ([first, entries]) => [first, new Map([...(rows.get(first) ?? []), ...entries])] as const,
  );
  return new Map([...new Map([...rows, ...changed])].slice(-MOST_PAGES));
}

/** Enough to paint a conversation at once on coming back. */
export function remembered({ total, rows }: Known): Known {
  const last = new Map([...rows].filter(([first]) => first >= pageOf(total - PAGE_ROWS)));
  return { ...NOTHING, total, rows: last };
}

/** A draft stands where its rows will, so that nothing moves or is built again when it becomes them. */
export function draftRows(draft: Draft | undefined): Row[] {
  if (!draft) return [];
  const { id, text, reasoning } = draft;
  const rows = [
    { id, seq: -1, turn: 0, kind: 'thought', text: reasoning },
    { id, seq: -1, turn: 0, kind: 'agent', text },
  ] as const;
  return rows.filter((row) => row.text);
}
