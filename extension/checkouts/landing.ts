import * as l10n from '@vscode/l10n';
import { CanvasError, messageOf } from '../common/errors';
import { exclusively } from '../common/lock';
import { ask, portable, sh } from './git';
import { noFolder, refuseUnsaved, type Ledger } from './ledger';
import { ensurePresent } from './lifecycle';
import type { CheckoutRecord } from './record';
import { commitIn, requireRepository } from './repository/commit';
import { locate, QUIET, resolveRef } from './repository/locate';
import { treeOfCommit } from './repository/worktree';
import { nameOf } from './store/names';
import type { Conflict, Scan, Store } from './store/store';
import { someOf } from './verdicts';

export interface LandOptions {
  /** Goes ahead despite conflicts, and marks them in the files. Otherwise a conflict changes nothing. */
  markConflicts?: boolean;
  /** Also commits the work, and only the work, on the folder's branch. */
  message?: string;
}

export interface Landing {
  /** `ours` is the folder's side, and `theirs` the agent's. */
  conflicts: Conflict[];
  /** Holds the sides of the conflicts. */
  store: Store;
  /** The folder from which their paths lead. */
  root: string;
  commit?: string;
}

/** Where work lands. */
export interface Destination {
  store: Store;
  scan: Scan;
  /** The folder, if it is on another machine than the checkout. */
  elsewhere?: string;
}

export const ownFolder = ({ store, users }: Ledger): Destination => ({ store, scan: users });

export async function land(ledger: Ledger, record: CheckoutRecord, options: LandOptions): Promise<Landing> {
  const { store, users } = ledger;
  const { root } = users;
  const { message } = options;
  if (message !== undefined) requireRepository(record);
  const now = await seeSaved(ledger, record);
  const from = record.marks.landed;
  let conflicts: Conflict[] = [];
  if (record.place !== 'folder') {
    conflicts = await mergeUndoably(ledger, record, ownFolder(ledger), [from, now], options);
    if (conflicts.length && !options.markConflicts) return { conflicts, store, root };
  } else if (message === undefined) return { conflicts, store, root };

  // If a hook refuses the commit, the work is in the folder, and can be undone or landed as a commit again.
  const commits = message !== undefined && !conflicts.length;
  if (commits) await ledger.save(record);
  const commit = commits ? await commitIn(ledger, record.source, 'HEAD', { from, to: now, message }) : undefined;
  if (commit) record.landing = undefined;
  markLanded(record, now);
  return { conflicts, store, root, commit };
}

/** The landing is recorded before it is written: a write that fails can leave a file of the user's cut short. */
export async function mergeUndoably(
  ledger: Ledger,
  record: CheckoutRecord,
  destination: Destination,
  work: [base: string, tree: string],
  options: LandOptions,
) {
  const { store, scan, elsewhere } = destination;
  let begun: CheckoutRecord['landing'];
  const prepare = async (before: string, after: string) => {
    if (before === after) return;
    await refuseUnsaved(ledger.editor, store, scan, [before, after]);
    const landing = { before, after, marks: { ...record.marks }, elsewhere };
    await ledger.save({ ...record, landing });
    begun = landing;
  };
  try {
    const conflicts = await mergeInto(destination, work, options, prepare);
    if (begun) record.landing = { ...begun, conflicts: conflicts.map(({ path }) => path) };
    return conflicts;
  } catch (cause) {
    if (!begun) throw cause;
    if ((await snapshotOf(store, scan, begun.before).catch(() => undefined)) === begun.before) {
      await ledger.save(record);
      throw cause;
    }
    const message = l10n.t(
      'The landing stopped part of the way. Undo Land puts your folder back. {0}',
      messageOf(cause),
    );
    throw new CanvasError('half-landed', message, { cause });
  }
}

/** Takes the latest landing out of the user's folder again, which brings back their side of any conflict. */
export async function undoLanding(ledger: Ledger, record: CheckoutRecord, { store, scan }: Destination): Promise<void> {
  const { landing } = record;
  if (!landing)
    throw new CanvasError(
      'nothing-to-undo',
      l10n.t('There is no landing to undo. One that was committed is undone with git.'),
    );
  await exclusively(store.shell, store.path, async () => {
    const now = await snapshotOf(store, scan, landing.before, landing.after);
    if (now !== landing.after) await refuseLaterEdits(store, landing, now);
    const target = await store.blend(landing.after, landing.before, now);
    await refuseUnsaved(ledger.editor, store, scan, [now, target]);
    await store.restore(scan, now, target, { undoable: false });
  });
  record.marks = landing.marks;
  record.landing = undefined;
}

/** Undoing drops how a conflict was resolved, and what a failed write left. Any other edit exists nowhere else. */
async function refuseLaterEdits(store: Store, landing: NonNullable<CheckoutRecord['landing']>, now: string) {
  const { before, after, conflicts: resolved } = landing;
  if (!resolved) return;
  const { conflicts } = await store.merge(after, before, now);
  const edited = conflicts.find(({ path, theirs }) => theirs && !resolved.includes(path));
  if (!edited) return;
  const message = l10n.t(
    '{0} was edited where the work landed. Undoing would lose that, so nothing was changed.',
    edited.path,
  );
  throw new CanvasError('changed-since', message);
}

export function markLanded(record: CheckoutRecord, now: string): void {
  Object.assign(record.marks, { landed: now, baseline: now });
  record.contested = [];
}

/** The checkout's files, with what the user has typed into them. */
export async function seeSaved(ledger: Ledger, record: CheckoutRecord): Promise<string> {
  if (record.place !== 'folder') await ledger.editor?.save(record.root);
  const sight = await ledger.see(record);
  await ledger.settle(record, sight);
  return sight.now;
}

/** Merges what changed from `base` to `work` into a folder. One landing at a time goes into it. */
function mergeInto(
  { store, scan }: Destination,
  [base, work]: [string, string],
  options: LandOptions,
  prepare: (now: string, target: string) => Promise<void>,
) {
  return exclusively(store.shell, store.path, async () => {
    const now = await snapshotOf(store, scan, base, work);
    const { tree, conflicts } = await store.merge(base, now, work);
    if (conflicts.length && !options.markConflicts) return conflicts;
    const target = await withBothSides(store, tree, conflicts);
    await prepare(now, target);
    await store.restore(scan, now, target, { undoable: false });
    return conflicts;
  });
}

/** Files of those trees are looked for though ignored, so that they are merged and not taken for deleted. */
async function snapshotOf(store: Store, scan: Scan, ...keep: string[]): Promise<string> {
  const [now] = await store.scan(scan, 'if present; then snapshot; printf %s "$now"; fi', { KEEP: keep.join(' ') });
  if (!now) throw noFolder(scan.root);
  return now;
}

/** A binary file or a link cannot hold markers, so the agent's version goes beside the folder's. */
async function withBothSides(store: Store, tree: string, conflicts: Conflict[]): Promise<string> {
  if (!conflicts.length) return tree;
  const [listing = ''] = await store.run('g none ls-tree -r "$TREE"', { TREE: tree });
  const beside = conflicts.flatMap(({ path, ours, theirs }) =>
    ours && theirs && listing.includes(`${ours.blob}\t${ours.name}\n`)
      ? { ...theirs, name: nameOf(`${path}~agent`) }
      : [],
  );
  return store.amend(tree, [], beside);
}

/** The branch takes in the new base without touching a file: by moving to it, or by a merge commit. */
const FOLLOW = sh`${QUIET}
cd "$SOURCE"
tip=$(git rev-parse "refs/heads/$BRANCH")
if git merge-base --is-ancestor "$COMMIT" "$tip"; then exit 0; fi
if [ "$tip" != "$BASE" ]; then
  tree=$(quiet merge-tree --write-tree --allow-unrelated-histories "$tip" "$COMMIT") || tree=$tip^{tree}
  if git var GIT_COMMITTER_IDENT >/dev/null 2>&1; then as=; else as=unsigned; fi
  COMMIT=$($as git commit-tree -m 'Update from the base' -p "$tip" -p "$COMMIT" "$tree")
fi
quiet update-ref "refs/heads/$BRANCH" "$COMMIT" "$tip"
[ -z "$ROOT" ] || quiet -C "$ROOT" reset -q`;

/**
 * Merges what is new in the base into the checkout, and marks conflicts there.
 * With `fromFolder`, the user's folder is taken even if the checkout started from a ref.
 */
export async function update(ledger: Ledger, record: CheckoutRecord, fromFolder: boolean): Promise<Conflict[]> {
  const { shell, store } = ledger;
  if (record.place === 'folder')
    throw new CanvasError('no-base', l10n.t('This conversation works in your folder, so it is up to date.'));
  await ensurePresent(ledger, record);
  const now = await seeSaved(ledger, record);
  const ref = fromFolder ? undefined : record.base;
  const commit = ref ? await resolveRef(shell, record.source, ref) : (await locate(shell, record.source)).head;
  const { baseline, landed, based, baseCommit } = record.marks;
  const base = ref ? based : landed;
  const fresh = ref ? await treeOfCommit(ledger, commit!) : await snapshotOf(store, ledger.users, landed);
  const { tree, conflicts } = await store.merge(base, fresh, now);
  const marked = conflicts.length ? ` These have conflicts: ${someOf(conflicts.map(({ path }) => path))}.` : '';
  const note = `The working directory was updated with the latest changes of its base.${marked}`;
  await ledger.write(record, now, await withBothSides(store, tree, conflicts), { kind: 'update', note });
  record.marks = {
    baseline: await store.blend(base, fresh, baseline),
    landed: await store.blend(base, fresh, landed),
    // Work that has landed but is not committed in the folder still belongs in the branch.
    based: ref || landed === based || commit !== baseCommit ? fresh : await store.blend(landed, based, fresh),
    baseCommit: commit ?? baseCommit,
  };
  record.base = ref;
  record.landing = undefined;
  await ledger.save(record);
  if (record.branch && commit) {
    const root = record.place === 'worktree' ? portable(shell, record.root) : '';
    const vars = {
      SOURCE: portable(shell, record.source),
      ROOT: root,
      BRANCH: record.branch,
      COMMIT: commit,
      BASE: baseCommit,
    };
    await ask(shell, FOLLOW, { vars });
  }
  return conflicts;
}
