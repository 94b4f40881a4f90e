import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import { sh } from './git';
import type { Ledger, Sight } from './ledger';
import type { CheckoutRecord, Step } from './record';
import { someOf } from './verdicts';

export async function beginTurn(ledger: Ledger, record: CheckoutRecord, turn: string, see: () => Promise<Sight>) {
  const last = record.steps.at(-1);
  // The same turn again: its message never arrived, so the agent has neither acted nor been told.
  if (!record.settled && last?.turn === turn) {
    record.steps.pop();
    record.settled = last.before;
    if (last.told) record.notes.unshift(last.told);
  }
  await openStep(ledger, record, await see(), turn);
  return (record.steps.at(-1)!.told = takeNotes(record));
}

/** From here on, what changes is the agent's. */
export async function openStep(ledger: Ledger, record: CheckoutRecord, sight: Sight, turn?: string): Promise<void> {
  closeStep(record, sight.now);
  await ledger.settle(record, sight);
  record.steps.push({ kind: 'turn', turn, at: Date.now(), before: sight.now, marks: { ...record.marks } });
  record.settled = undefined;
}

export function closeStep(record: CheckoutRecord, now: string): void {
  if (record.settled) return;
  const open = record.steps.at(-1)!;
  record.settled = open.after = now;
  delete open.told;
}

/** What happened to the files that the agent does not know of. It is told once. */
function takeNotes(record: CheckoutRecord): string | undefined {
  const notes = [...record.notes, ...record.steps.flatMap(({ note }) => note ?? [])];
  if (record.editedByUser.length && record.steps.some(({ kind, after }) => kind === 'turn' && after)) {
    notes.push(`Since your last turn the user changed ${someOf(record.editedByUser)}.`);
  }
  for (const step of record.steps) delete step.note;
  record.notes = [];
  record.editedByUser = [];
  return notes.join('\n') || undefined;
}

export function positionOf(record: CheckoutRecord, turn: string): number {
  const position = record.steps.findIndex((step) => step.turn === turn);
  if (position >= 0) return position;
  throw new CanvasError('no-checkpoint', l10n.t('That turn has no checkpoint. It may have been pruned.'));
}

/** The trees between which lies what the agent did in a turn, without what others did in its pauses. */
export async function turnTrees(ledger: Ledger, turn: string): Promise<{ from: string; to: string } | undefined> {
  const record = await ledger.read();
  const steps = record.steps.filter((step) => step.turn === turn);
  if (!steps.length) return undefined;
  const to = steps.at(-1)!.after ?? (await ledger.view()).now;
  return { from: await without(ledger, steps, to), to };
}

export async function rewind(ledger: Ledger, record: CheckoutRecord, turn: string, tell: boolean): Promise<void> {
  const position = positionOf(record, turn);
  const { before, marks } = record.steps[position]!;
  const sight = await ledger.see(record);
  closeStep(record, sight.now);
  await ledger.settle(record, sight);
  // The user's folder also holds their own work, and that of other conversations, which stays.
  const target = record.place === 'folder' ? await without(ledger, record.steps.slice(position), sight.now) : before;
  const paths = tell ? (await ledger.store.changes(sight.now, target)).map(({ path }) => path) : [];
  const note = paths.length
    ? `The user put these files back as they were before an earlier turn: ${someOf(paths)}.`
    : undefined;
  await ledger.write(record, sight.now, target, { kind: 'rewind', note });
  record.marks = { ...marks };
  record.settled = before;
}

const OVERLAY = sh`g none diff-tree -r "$FROM" "$TO" >raw; new_side raw | amend "$ONTO"`;

/**
 * Takes back the latest rewind or reject. Only the files that it changed are touched. With `since`, the time at which
 * it began, one that never reached the files needs nothing.
 */
export async function undo(
  ledger: Ledger,
  record: CheckoutRecord,
  kind: 'rewind' | 'reject',
  since?: number,
): Promise<void> {
  const step = undoable(record, kind);
  if (since !== undefined && (!step || step.at < since)) return;
  if (!step) {
    const message = kind === 'rewind' ? l10n.t('There is no rewind to undo.') : l10n.t('There is no reject to undo.');
    throw new CanvasError('nothing-to-undo', message);
  }
  const sight = await ledger.see(record);
  if (kind === 'rewind') closeStep(record, sight.now);
  await ledger.settle(record, sight);
  const { store } = ledger;
  const target =
    kind === 'rewind' && record.place !== 'folder'
      ? (await store.run(OVERLAY, { FROM: step.after, TO: step.before, ONTO: sight.now }))[0]!.trim()
      : await store.blend(step.after!, step.before, sight.now);
  const known = record.steps.slice(record.steps.indexOf(step)).some((later) => later.kind === 'turn' && !step.note);
  const note = known ? `The user took back their last ${kind}, so the files are as they were before it.` : undefined;
  await ledger.write(record, sight.now, target, { kind: 'undo', note });
  step.undone = true;
  delete step.note;
  if (kind === 'reject') return;
  record.marks = { ...step.marks };
  record.settled = step.before;
}

/** A reject cannot be taken back across a rewind, which has replaced the files that it was about. */
function undoable(record: CheckoutRecord, kind: 'rewind' | 'reject'): Step | undefined {
  const step = record.steps.findLast((each) => !each.undone && (each.kind === kind || each.kind === 'rewind'));
  return step?.kind === kind ? step : undefined;
}

/** A tree with those steps taken back, latest first. */
async function without(ledger: Ledger, steps: readonly Step[], tree: string): Promise<string> {
  let result = tree;
  for (let last = steps.length - 1; last >= 0; last--) {
    const after = steps[last]!.after ?? tree;
    while (last > 0 && steps[last - 1]!.after === steps[last]!.before) last--;
    result = await ledger.store.blend(after, steps[last]!.before, result);
  }
  return result;
}
