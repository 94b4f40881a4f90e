import type { Work } from '../../common/work';
import { ask, portable, sh } from '../git';
import type { Ledger } from '../ledger';
import type { CheckoutRecord } from '../record';
import { QUIET } from './locate';

/** A repository with no commit gets a branch that starts at an empty one. */
const START_BRANCH = sh`${QUIET}
cd "$SOURCE"
[ -n "$COMMIT" ] || COMMIT=$(unsigned git commit-tree -m 'Start' "$(git mktree </dev/null)")
quiet rev-parse -q --verify "refs/heads/$BRANCH" >/dev/null || quiet branch --no-track "$BRANCH" "$COMMIT"
echo "$COMMIT"`;

const ADD_WORKTREE = sh`${QUIET}
[ ! -d "$ROOT" ] || rmdir "$ROOT"
quiet -C "$SOURCE" worktree remove --force "$ROOT" 2>/dev/null || :
persist quiet -C "$SOURCE" worktree add -q --force --no-checkout "$ROOT" "$BRANCH"
git -C "$ROOT" rev-parse --path-format=absolute --git-path index`;

/** No agent has seen this clone yet. Once one has, the host never runs git in it. */
const ADD_CLONE = sh`${QUIET}
quiet clone -q "$OBJECTS" --no-checkout --template= --single-branch --branch "$BRANCH" "$GIT_FOLDER" "$ROOT"
git -C "$ROOT" remote remove origin
for key in user.name user.email core.autocrlf core.eol; do
  if value=$(git -C "$SOURCE" config "$key"); then git -C "$ROOT" config "$key" "$value"; fi
done`;

/** Until it is filled, the folder counts as missing. Otherwise the files that it lacks would land as deletions. */
const BEGIN = sh`
umask 077; mkdir -p "$(dirname "$ROOT")" "$SCAN"
[ ! -e "$SCAN/unfinished" ] || rm -rf "$ROOT"
: >"$SCAN/unfinished"`;

const FILL = sh`${QUIET}
mkdir -p "$ROOT" "$DIRECTORY"; enter
g disk -c checkout.workers=0 read-tree --reset -u "$TREE"
save
[ ! -e .git ] || quiet reset -q
rm "$SCAN/unfinished"`;

/** Checks a commit out as the user's git would, with its filters and line endings, into a folder that is no repository. */
const TREE_OF_COMMIT = sh`${QUIET}
mkdir "$ROOT"
(cd "$SOURCE"; GIT_INDEX_FILE=$T/commit.index; export GIT_INDEX_FILE
  quiet -c core.sparseCheckout=false -c core.splitIndex=false -c submodule.recurse=false --work-tree="$ROOT" read-tree --reset -u "$COMMIT"
  quiet ls-files -s >"$T/entries")
enter
awk -F'\t' '/^1[02]0/ { print $2 }' "$T/entries" >"$T/names"
add "$T/names"
g disk write-tree`;

/** Makes the checkout's folder, holding `tree`. Its branch is made unless it exists. */
export async function build(ledger: Ledger, record: CheckoutRecord, tree: string, work: Work = {}): Promise<void> {
  const { shell, store } = ledger;
  const vars = {
    SOURCE: portable(shell, record.source),
    ROOT: portable(shell, record.root),
    DIRECTORY: portable(shell, record.directory),
    GIT_FOLDER: record.repository?.gitDir,
    BRANCH: record.branch,
    COMMIT: record.marks.baseCommit,
    TREE: tree,
    // A remote server's containers see only the clone, so it needs objects of its own.
    OBJECTS: shell.local ? '--shared' : '--no-local',
  };
  await store.scan(ledger.own, BEGIN);
  if (record.branch) {
    [record.marks.baseCommit] = await ask(shell, START_BRANCH, { vars });
    const [index] = await ask(shell, record.place === 'container' ? ADD_CLONE : ADD_WORKTREE, { vars });
    record.index = index || undefined;
  }
  await store.scan(ledger.own, FILL, vars, { signal: work.signal });
}

export async function treeOfCommit(ledger: Ledger, commit: string, work: Work = {}): Promise<string> {
  const vars = { SOURCE: portable(ledger.shell, ledger.record.source), COMMIT: commit };
  const text = `\nROOT=$T/files SCAN=$T/scan${TREE_OF_COMMIT}`;
  return (await ledger.store.scan(ledger.own, text, vars, { signal: work.signal }))[0]!.trim();
}

/** The folder goes first and by our own hand, which follows no link. Git is then told that it has gone. */
export async function demolish(ledger: Ledger, record: CheckoutRecord, deleteBranch: boolean): Promise<void> {
  const { shell } = ledger;
  // Moved aside in one step, so that half a folder is never taken for the agent's work.
  const aside = `${record.root}.removing`;
  await shell.remove(aside);
  await ask(shell, '[ ! -e "$ROOT" ] || mv "$ROOT" "$ROOT.removing"', { vars: { ROOT: portable(shell, record.root) } });
  await shell.remove(aside);
  if (!record.branch) return;
  const text = sh`${QUIET}
cd "$SOURCE" 2>/dev/null || exit 0
quiet worktree remove --force "$ROOT" 2>/dev/null || :
[ -z "$INDEX" ] || git config --local --remove-section "includeIf.gitdir:$(dirname "$INDEX")" 2>/dev/null || :
[ -z "$BRANCH" ] || quiet branch -q -D "$BRANCH" 2>/dev/null || :`;
  const vars = {
    SOURCE: portable(shell, record.source),
    ROOT: portable(shell, record.root),
    INDEX: record.index,
    BRANCH: deleteBranch ? record.branch : '',
  };
  await ask(shell, text, { vars });
}
