import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import type { Ledger, View } from './ledger';
import type { CheckoutRecord } from './record';
import type { Entry, FileChange, Hunk, LineHunk, Span } from './store/diff';
import { nameOf } from './store/names';
import type { Store } from './store/store';

/** One hunk of a file, whole files, or with no paths, everything. */
export interface Selection {
  paths?: readonly string[];
  hunk?: string;
}

type Side = 'before' | 'after';

const SPLITS_KEPT = 50;

/** Moves the baseline on. The files stay as they are. */
export async function keep(ledger: Ledger, record: CheckoutRecord, selection: Selection): Promise<void> {
  const view = await ledger.viewOf(record);
  const { tree, changes } = await resolve(ledger.store, view, selection, 'before');
  await ledger.settle(record, view);
  record.marks.baseline = tree;
  if (!selection.hunk)
    record.contested = record.contested.filter((path) => !changes.some((change) => change.path === path));
}

export async function reject(ledger: Ledger, record: CheckoutRecord, selection: Selection): Promise<void> {
  const view = await ledger.viewOf(record);
  const { tree, changes, hunk } = await resolve(ledger.store, view, selection, 'after');
  if (!changes.length) return;
  await ledger.settle(record, view);
  const paths = someOf(changes.map(({ path }) => path));
  const note =
    hunk?.kind === 'lines'
      ? `The user rejected your change at line ${hunk.after.start + 1} of ${paths}, and it was reverted.`
      : `The user rejected your changes to ${paths}, and they were reverted.`;
  await ledger.write(record, view.now, tree, { kind: 'reject', note });
}

/** Takes an edit that the user was seen to make during a turn into the baseline. */
export async function credit(
  ledger: Ledger,
  record: CheckoutRecord,
  path: string,
  before: Uint8Array,
  after: Uint8Array,
) {
  const open = record.settled ? undefined : record.steps.at(-1);
  if (!open) return;
  const { store } = ledger;
  const { now } = await ledger.see(record);
  const [listed = ''] = await store.run('g none --literal-pathspecs ls-tree "$TREE" -- "$FILE"', {
    TREE: now,
    FILE: path,
  });
  if (!listed.startsWith('100')) return;
  const holding = async (content: Uint8Array) =>
    store.amend(now, [], [{ name: nameOf(path), mode: listed.slice(0, 6), blob: await store.write(content) }]);
  const [from, to] = await Promise.all([holding(before), holding(after)]);
  // The turn pauses for the edit, which then counts like any that is made between turns.
  open.after = record.settled = from;
  const baseline = await store.blend(from, record.marks.baseline, to);
  await ledger.settle(record, { now: to, baseline, contested: record.contested, unread: [], missing: false });
  record.steps.push({ kind: 'turn', turn: open.turn, at: Date.now(), before: to, marks: { ...record.marks } });
  record.settled = undefined;
}

/** The tree of one side, changed to agree with the other side on what is selected. */
async function resolve(store: Store, view: View, { paths, hunk: id }: Selection, side: Side) {
  const other = opposite(side);
  const trees = { before: view.baseline, after: view.now };
  if (!paths) return { tree: trees[other], changes: view.changes };
  const changes = paths.map((path) => changeAt(view, path));
  const [change] = changes;
  const hunk = id === undefined ? undefined : change?.hunks.find((candidate) => candidate.id === id);
  if (id !== undefined && !hunk) {
    throw new CanvasError(
      'stale-hunk',
      l10n.t('That change is no longer in {0}, so nothing was changed.', paths.join()),
    );
  }
  const entries = (of: Side) => changes.flatMap((each) => each[of] ?? []);
  const wanted =
    change && hunk && hunk.kind !== 'file' ? [await withHunk(store, view.record, change, hunk, side)] : entries(other);
  return { tree: await store.amend(trees[side], entries(side), wanted), changes, hunk };
}

function changeAt({ changes }: View, path: string): FileChange {
  const clean = path.replaceAll('\\', '/').replace(/^\.\//, '').normalize();
  const change =
    changes.find((each) => each.path === path) ??
    changes.find((each) => each.path.normalize() === clean || each.renamedFrom?.normalize() === clean);
  if (change) return change;
  throw new CanvasError('no-change', l10n.t('The agent has no change to review in {0}.', path));
}

async function withHunk(
  store: Store,
  record: CheckoutRecord,
  change: FileChange,
  hunk: Hunk,
  side: Side,
): Promise<Entry> {
  const other = opposite(side);
  const [entry, model] = [change[side]!, change[other]!];
  if (hunk.kind !== 'lines')
    return hunk.kind === 'mode' ? { ...entry, mode: model.mode } : { ...entry, name: model.name };

  const linesOf = async ({ blob }: Entry) =>
    (await store.read(blob)).toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [mine, theirs] = await Promise.all([linesOf(entry), linesOf(model)]);
  const end = ({ start, count }: Span) => start + count;
  const text = [
    mine.slice(0, hunk[side].start),
    theirs.slice(hunk[other].start, end(hunk[other])),
    mine.slice(end(hunk[side])),
  ];
  const blob = await store.write(Buffer.from(text.flat().join(''), 'latin1'));

  const shift = hunk[other].count - hunk[side].count;
  const all = change.hunks.filter((each) => each.kind === 'lines');
  const position = all.indexOf(hunk);
  const moved = (each: LineHunk) => ({ ...each, [side]: { ...each[side], start: each[side].start + shift } });
  const hunks = [...all.slice(0, position), ...all.slice(position + 1).map(moved)];
  const blobs = side === 'before' ? `${blob}..${model.blob}` : `${model.blob}..${blob}`;
  record.splits = [{ blobs, hunks }, ...record.splits].slice(0, SPLITS_KEPT);
  return { ...entry, blob };
}

const opposite = (side: Side): Side => (side === 'before' ? 'after' : 'before');

/** A list for the agent to read, which stays short. */
export function someOf(paths: readonly string[]): string {
  const shown = paths.slice(0, 30).map((path) => JSON.stringify(path));
  return shown.join(', ') + (paths.length > shown.length ? ` and ${paths.length - shown.length} more files` : '');
}
