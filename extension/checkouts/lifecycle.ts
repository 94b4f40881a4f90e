import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import { log } from '../common/log';
import type { Work } from '../common/work';
import { ask, portable, sh } from './git';
import type { Ledger, Sight } from './ledger';
import { hasLanded, type CheckoutRecord } from './record';
import { commitOnBranch } from './repository/commit';
import { unpushedRepositories } from './repository/nested';
import { setUp } from './repository/set-up';
import { build, demolish } from './repository/worktree';
import { closeStep } from './turns';

/** Builds the folder and sets it up. Gives its files afterwards. */
export async function raise(ledger: Ledger, record: CheckoutRecord, tree: string, work?: Work): Promise<string> {
  work?.report?.(l10n.t('Making a copy of {0}', ledger.shell.path.basename(record.source)));
  await build(ledger, record, tree, work);
  if (!(await setUp(ledger, record, work))) return tree;
  const now = await ledger.store.snapshot(ledger.own, tree);
  // Files that the script changed, such as a lock file, are not the agent's work.
  for (const mark of ['baseline', 'landed', 'based'] as const) {
    record.marks[mark] = await ledger.store.blend(tree, record.marks[mark], now);
  }
  if (record.settled === tree) record.settled = now;
  return now;
}

/** Looks at the files, after rebuilding a folder that was archived or has gone. */
export async function seePresent(ledger: Ledger, record: CheckoutRecord, work?: Work): Promise<Sight> {
  const sight = await ledger.see(record, true);
  if (!sight.missing) return sight;
  try {
    await raise(ledger, record, sight.now, work);
  } catch (error) {
    // What a set-up had made when it was cancelled would count as work.
    await demolish(ledger, record, false).catch((cause: unknown) => log.warn(`Could not remove ${record.root}`, cause));
    throw error;
  }
  if (!record.archived) {
    ledger.editor?.warn(l10n.t('{0} was missing, and has been rebuilt from its last checkpoint.', record.root));
  }
  record.notes.push(
    'The working directory was rebuilt from its last checkpoint. Ignored files, such as builds, are gone.',
  );
  record.archived = false;
  await ledger.save(record);
  return ledger.see(record, true);
}

export async function ensurePresent(ledger: Ledger, record: CheckoutRecord, work?: Work): Promise<void> {
  if (record.place === 'folder' || (await ledger.store.scan(ledger.own, '! present || echo yes'))[0]) return;
  await seePresent(ledger, record, work);
}

export async function archive(ledger: Ledger, record: CheckoutRecord): Promise<void> {
  if (record.place === 'folder') return;
  const sight = await seeForRemoval(ledger, record);
  closeStep(record, sight.now);
  await ledger.settle(record, sight);
  const { ahead, stray } = await history(ledger, record);
  if (stray) await commitOnBranch(ledger, record, sight.now, { message: record.title || 'Archive', also: stray });
  await ledger.save(record);
  // A branch that holds nothing of its own is made again on restoring.
  await demolish(ledger, record, !ahead && !stray && sight.now === record.marks.based);
  record.archived = true;
}

/** Any step that fails before the work is on its branch leaves everything in place. */
export async function remove(ledger: Ledger, record: CheckoutRecord): Promise<{ keptOn?: string }> {
  let keptOn: string | undefined;
  if (record.place !== 'folder') {
    const { now } = await seeForRemoval(ledger, record);
    const unlanded = !hasLanded(record, now);
    const { ahead, stray, gone } = await history(ledger, record);
    if (unlanded && gone) {
      // With no repository to hold a branch, the folder itself is what stays.
      if ((await ledger.see(record)).missing) await build(ledger, { ...record, branch: undefined }, now);
      keptOn = record.root;
    } else {
      const message = `Keep unlanded work: ${record.title}`;
      if (unlanded || stray) await commitOnBranch(ledger, record, now, { message, also: stray, withSubmodules: true });
      if (unlanded || ahead || stray) keptOn = record.branch;
      await demolish(ledger, record, !keptOn);
    }
  }
  await ledger.shell.remove(ledger.folder);
  return { keptOn };
}

async function seeForRemoval(ledger: Ledger, record: CheckoutRecord): Promise<Sight> {
  await ledger.editor?.save(record.root);
  const sight = await ledger.see(record);
  if (sight.unread.length) {
    throw new CanvasError(
      'unreadable',
      l10n.t('{0} cannot be read, so the worktree was left in place.', sight.unread.join(', ')),
    );
  }
  const unpushed = sight.missing ? [] : await unpushedRepositories(ledger, sight.now);
  if (!unpushed.length) return sight;
  throw new CanvasError(
    'unpushed',
    l10n.t(
      '{0} is a repository with commits that exist nowhere else, so the worktree was left in place. Push them, or move or delete its .git.',
      ledger.shell.path.join(record.root, unpushed[0]!),
    ),
  );
}

const HISTORY = sh`
cd "$SOURCE" 2>/dev/null && [ -d "$GIT_FOLDER" ] || { echo gone; exit; }
part
if git rev-parse -q --verify "refs/heads/$BRANCH" >/dev/null; then
  git rev-list -1 "refs/heads/$BRANCH" --not "$BASE" --exclude="$BRANCH" --branches --remotes
fi
part
if [ -n "$INDEX" ] && head=$(git --git-dir="$(dirname "$INDEX")" rev-parse -q --verify HEAD 2>/dev/null); then
  git rev-list -1 "$head" --not --branches --remotes --tags
fi`;

/** Whether the branch has commits that exist nowhere else, and a commit of the worktree that no ref holds. */
export async function history({ shell }: Ledger, record: CheckoutRecord) {
  const vars = {
    SOURCE: portable(shell, record.source),
    GIT_FOLDER: record.repository?.gitDir,
    BRANCH: record.branch,
    BASE: record.marks.baseCommit,
    INDEX: record.index,
  };
  const [gone, ahead, stray] = await ask(shell, HISTORY, { vars });
  return { gone: Boolean(gone), ahead: Boolean(ahead), stray: stray || undefined };
}
