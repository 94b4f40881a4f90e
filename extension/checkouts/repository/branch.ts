import * as l10n from '@vscode/l10n';
import { CanvasError } from '../../common/errors';
import type { Shell } from '../../common/shell';
import { ask, lines, portable, script, sh } from '../git';
import type { Ledger } from '../ledger';
import type { CheckoutRecord } from '../record';
import { parseChanges, type FileChange } from '../store/diff';
import { requireRepository } from './commit';
import { QUIET } from './locate';

export interface Commit {
  id: string;
  subject: string;
  author: string;
  at: number;
}

export interface Pushed {
  branch: string;
  /** The remote's address. */
  remote: string;
  /** The branch that a pull request should go into, where the checkout's base names one. */
  into?: string;
}

const MOST_COMMITS = 200;

/** A sandbox's branch lives in the user's repository, since the host stays out of the clone. */
function where({ shell }: Ledger, record: CheckoutRecord) {
  requireRepository(record);
  const inOwn = record.place !== 'container' && !record.archived;
  return {
    REPOSITORY: portable(shell, inOwn ? record.root : record.source),
    TIP: inOwn ? 'HEAD' : `refs/heads/${record.branch}`,
    BASE: record.marks.baseCommit,
  };
}

/** Those made since the checkout began, latest first. */
export async function commitsOf(ledger: Ledger, record: CheckoutRecord): Promise<Commit[]> {
  const text = sh`cd "$REPOSITORY"; git rev-parse -q --verify "$TIP" >/dev/null || exit 0
git rev-list --no-commit-header --encoding=UTF-8 --format='%H%x00%s%x00%an%x00%ct' -n "$MOST" "$TIP" --not $BASE --`;
  const [log] = await ask(ledger.shell, text, { vars: { ...where(ledger, record), MOST: String(MOST_COMMITS) } });
  return lines(log).map((line) => {
    const [id = '', subject = '', author = '', seconds] = line.split('\0');
    return { id, subject, author, at: Number(seconds) * 1000 };
  });
}

/** Its blobs are the repository's: read them with `readCommitted`. */
export async function changesOfCommit(
  { shell }: Ledger,
  record: CheckoutRecord,
  commit: string,
): Promise<FileChange[]> {
  const text = sh`${QUIET}
quiet -C "$SOURCE" diff-tree -r -M --root --no-commit-id --diff-merges=first-parent --ignore-submodules --raw --numstat --end-of-options "$COMMIT"`;
  return parseChanges(
    (await script(shell, text, { vars: { SOURCE: portable(shell, record.source), COMMIT: commit } }))[0],
  );
}

export async function readCommitted({ shell, record }: Ledger, blob: string): Promise<Buffer> {
  const vars = { SOURCE: portable(shell, record.source), BLOB: blob };
  return Buffer.from((await script(shell, 'git -C "$SOURCE" cat-file blob "$BLOB"', { vars }))[0]!, 'latin1');
}

const BUNDLE = sh`cd "$ROOT"; [ -z "$(git rev-list -1 HEAD --not "$BASE" 2>/dev/null)" ] || git bundle create -q - HEAD --not "$BASE"`;

/** A bundle is plain data, and is checked like any fetch. Where we have committed on the branch too, both lines stay. */
const UNBUNDLE = sh`${QUIET}
cat >"$T/bundle"; cd "$SOURCE"
theirs=$(git bundle list-heads "$T/bundle" HEAD | cut -d' ' -f1)
quiet -c transfer.fsckObjects=true fetch -q --no-tags --no-write-fetch-head --no-recurse-submodules "$T/bundle" HEAD
tip=$(git rev-parse "refs/heads/$BRANCH")
if git merge-base --is-ancestor "$theirs" "$tip"; then exit 0; fi
git merge-base --is-ancestor "$tip" "$theirs" ||
  theirs=$(unsigned git commit-tree -m 'Take in the commits of the sandbox' -p "$tip" -p "$theirs" "$theirs^{tree}")
quiet update-ref "refs/heads/$BRANCH" "$theirs" "$tip"`;

/** Brings a sandbox's commits to its branch in the user's repository. `inside` is the container. */
export async function collectCommits({ shell }: Ledger, record: CheckoutRecord, inside: Shell): Promise<void> {
  if (!record.branch || record.archived) return;
  const env = { ROOT: record.root, BASE: record.marks.baseCommit };
  const { code, stdout, stderr } = await inside.run(['sh', '-ec', BUNDLE], { env });
  if (code !== 0) throw new CanvasError('git', l10n.t('Git failed: {0}', stderr.trim()));
  if (!stdout.length) return;
  await ask(shell, UNBUNDLE, {
    vars: { SOURCE: portable(shell, record.source), BRANCH: record.branch },
    input: stdout,
  });
}

const REMOTE = sh`
cd "$REPOSITORY"
branch=$(git rev-parse --abbrev-ref "$TIP")
[ "$branch" != HEAD ] || refuse 'No branch is checked out.'
remote=$(git config "branch.$branch.pushRemote" || git config remote.pushDefault || git config "branch.$branch.remote" ||
  git remote | grep -x origin || git remote | head -n 1)
[ -n "$remote" ] || exit 0
`;

const PUSH = sh`${REMOTE}
git push -q --set-upstream -- "$remote" "refs/heads/$branch" >&2
echo "$branch"; part; git config "remote.$remote.url"; part
into=$(git -C "$SOURCE" rev-parse --abbrev-ref --end-of-options "$INTO" 2>/dev/null | tail -n 1 | sed "s|^$remote/||")
if [ "$into" != "$branch" ] && git rev-parse -q --verify "refs/remotes/$remote/$into" >/dev/null; then echo "$into"; fi`;

export async function push(ledger: Ledger, record: CheckoutRecord, signal?: AbortSignal): Promise<Pushed> {
  const vars = { ...where(ledger, record), SOURCE: portable(ledger.shell, record.source), INTO: record.base ?? 'HEAD' };
  const [branch, remote = '', into] = await ask(ledger.shell, PUSH, { vars, signal });
  if (!branch) throw noRemote(record);
  return { branch, remote, into: into || undefined };
}

export async function pull(ledger: Ledger, record: CheckoutRecord, signal?: AbortSignal): Promise<void> {
  if (record.place === 'container') {
    throw new CanvasError(
      'sandbox',
      l10n.t('A sandbox cannot pull. Pull in your folder, then choose Update from Base.'),
    );
  }
  const text = sh`${REMOTE}git pull -q --no-edit $(git config pull.rebase >/dev/null || echo --no-rebase) >&2; echo pulled`;
  const [pulled] = await ask(ledger.shell, text, { vars: where(ledger, record), signal });
  if (!pulled) throw noRemote(record);
}

const noRemote = ({ source }: CheckoutRecord) =>
  new CanvasError('no-remote', l10n.t('{0} has no remote. Add one with "git remote add".', source));
