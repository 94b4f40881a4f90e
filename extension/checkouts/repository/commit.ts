import * as l10n from '@vscode/l10n';
import { CanvasError } from '../../common/errors';
import { portable, sh } from '../git';
import type { Ledger } from '../ledger';
import type { CheckoutRecord } from '../record';
import { QUIET } from './locate';

/**
 * Sets `wanted` to the repository's tree of `ONTO` plus what changed between the checkpoints `FROM` and `TO`. So a commit
 * holds neither the user's uncommitted work nor what a set-up made. Both sides pass through the repository's filters.
 */
const TRANSLATE = sh`${QUIET}
cat >message
cd "$REPOSITORY"; home=$(git rev-parse --absolute-git-dir)
ONTO=$(git rev-parse -q --verify "$ONTO^{tree}" || git mktree </dev/null)
quiet ls-tree -r "$ONTO" >"$T/onto"
cd "$T"
store none diff-tree -r "$FROM" "$TO" >all
awk -F'\t' -v whole="$WITH_SUBMODULES" '{ name = $2; gsub(/^"|"$/, "", name) }
  FILENAME == "onto" { if (/^160000/ && !whole) modules[name "/"]; next }
  { for (module in modules) if (index(name, module) == 1) next; print }' onto all >raw
g() { index=$1; shift; (GIT_INDEX_FILE=$T/$index.index; export GIT_INDEX_FILE
  quiet -c core.sparseCheckout=false -c core.splitIndex=false --git-dir="$home" --work-tree="$PWD" "$@"); }
translate() {
  "$1_side" raw >"$1.entries"; mkdir "$1"
  store "$1-files" update-index --index-info <"$1.entries"
  store "$1-files" checkout-index -a --prefix="$1/"
  cd "$1"
  g "$1" read-tree "$ONTO"
  awk -F'\t' '/^0/ { print $2 }' "../$1.entries" | g "$1" update-index --force-remove --stdin
  awk -F'\t' '/^1/ { print $2 }' "../$1.entries" | g "$1" update-index --add --replace --stdin
  g "$1" write-tree
}
old=$(translate old); new=$(translate new)
blend "$old" "$new" "$ONTO"; wanted=$blended
`;

/** Commits as the user would, with their hooks and signature. Whatever else they have staged stays staged. */
const COMMIT = sh`${TRANSLATE}
cd "$REPOSITORY"
for state in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD; do
  [ ! -e "$home/$state" ] || refuse 'Finish or abort the merge, cherry-pick or revert that is under way first.'
done
head=$(git rev-parse -q --verify 'HEAD^{tree}' || git mktree </dev/null)
g none diff-tree -r "$head" "$wanted" >"$T/all"
grep -v -e '^:160000' -e '^:[0-7]* 160000' "$T/all" | new_side >"$T/entries"
[ -s "$T/entries" ] || exit 0
amend "$head" <"$T/entries" >/dev/null
GIT_INDEX_FILE=$T/amended.index git -c core.splitIndex=false commit -q -F "$T/message" >&2
# A hook may have changed what went in.
g none diff-tree -r "$head" HEAD | new_side | quiet update-index --index-info
quiet update-index -q --refresh >/dev/null || :
git rev-parse HEAD`;

/** Commits on a branch with no hook, and with our name if the user has none. `ALSO` is a second line of history to hold on to. */
const COMMIT_ON_BRANCH = sh`${TRANSLATE}
cd "$REPOSITORY"
tip=$(git rev-parse -q --verify "refs/heads/$BRANCH" || echo "$START")
parents="-p $tip"
if [ -n "$ALSO" ] && ! git merge-base --is-ancestor "$ALSO" "$tip"; then parents="$parents -p $ALSO"
elif [ "$wanted" = "$(git rev-parse "$tip^{tree}")" ]; then exit 0; fi
if git var GIT_COMMITTER_IDENT >/dev/null 2>&1; then as=; else as=unsigned; fi
commit=$($as git commit-tree -F "$T/message" $parents "$wanted")
quiet update-ref "refs/heads/$BRANCH" "$commit"
echo "$commit"`;

export function requireRepository(record: CheckoutRecord): void {
  if (record.repository) return;
  throw new CanvasError('no-repository', l10n.t('{0} is not a git repository.', record.source));
}

interface Change {
  from: string;
  to: string;
  message: string;
}

/** Commits in a working folder. Gives the commit, unless there was nothing to commit. */
export function commitIn(
  ledger: Ledger,
  repository: string,
  onto: string,
  change: Change,
): Promise<string | undefined> {
  return run(ledger, COMMIT, change, { REPOSITORY: portable(ledger.shell, repository), ONTO: onto });
}

/** Brings the checkout's branch, in the user's repository, up to the files `now`. */
export function commitOnBranch(
  ledger: Ledger,
  record: CheckoutRecord,
  now: string,
  options: { message: string; also?: string; withSubmodules?: boolean },
): Promise<string | undefined> {
  const { based, baseCommit } = record.marks;
  return run(
    ledger,
    COMMIT_ON_BRANCH,
    { from: based, to: now, message: options.message },
    {
      REPOSITORY: portable(ledger.shell, record.source),
      ONTO: baseCommit,
      START: baseCommit,
      BRANCH: record.branch,
      ALSO: options.also,
      WITH_SUBMODULES: options.withSubmodules ? '1' : '',
    },
  );
}

/** Commits the files of a worktree or a sandbox on its branch. */
export function commitWork(
  ledger: Ledger,
  record: CheckoutRecord,
  now: string,
  message: string,
): Promise<string | undefined> {
  requireRepository(record);
  if (record.place === 'container' || record.archived) return commitOnBranch(ledger, record, now, { message });
  return commitIn(ledger, record.root, record.marks.baseCommit!, { from: record.marks.based, to: now, message });
}

async function run(
  ledger: Ledger,
  text: string,
  { from, to, message }: Change,
  vars: Record<string, string | undefined>,
) {
  if (!message.trim()) throw new CanvasError('no-message', l10n.t('A commit needs a message.'));
  const [commit] = await ledger.store.run(
    text,
    { WITH_SUBMODULES: '', ...vars, FROM: from, TO: to },
    { input: `${message.trim()}\n` },
  );
  return commit?.trim() || undefined;
}
