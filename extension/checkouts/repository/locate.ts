import * as l10n from '@vscode/l10n';
import { CanvasError } from '../../common/errors';
import type { Shell } from '../../common/shell';
import { ask, checkVersion, portable, sh } from '../git';
import { noFolder } from '../ledger';
import type { Repository } from '../record';

export interface Location {
  /** The repository's root; without one, the folder. */
  source: string;
  /** From `source` to the folder. */
  prefix: string;
  repository?: Repository;
  /** Absent before the first commit. */
  head?: string;
  branch?: string;
}

/** The user's git, for steps of ours that should run none of the repository's hooks. */
export const QUIET = sh`
quiet() { git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.quotePath=true -c core.safecrlf=false -c gc.auto=0 "$@"; }
`;

/** A folder that its repository ignores is no part of it. */
const LOCATE = sh`
git version; part
cd "$FOLDER" 2>/dev/null || exit 0
echo found; part
if ! inside=$(LC_ALL=C git rev-parse --is-inside-work-tree 2>"$T/why"); then
  grep -q 'not a git repository' "$T/why" || refuse "$(cat "$T/why")"
fi
[ "$inside" = true ] || exit 0
prefix=$(git rev-parse --show-prefix)
if [ -n "$prefix" ] && git -c core.fsmonitor=false check-ignore -q .; then exit 0; fi
echo "$prefix"; part
top=$(git rev-parse --show-toplevel); echo "$top"; part
if (cd "./$(git rev-parse --show-cdup)" && [ . -ef "$top" ]); then echo yes; fi; part
git rev-parse --path-format=absolute --git-common-dir; part
git rev-parse --path-format=absolute --git-path index; part
git config --path core.excludesFile || echo "${'${XDG_CONFIG_HOME:-$HOME/.config}'}/git/ignore"; part
git rev-parse -q --verify HEAD || :; part
git symbolic-ref -q --short HEAD || :`;

export async function locate(shell: Shell, folder: string): Promise<Location> {
  if (!shell.path.isAbsolute(folder)) {
    throw new CanvasError('no-folder', l10n.t('"{0}" is not the full path of a folder.', folder));
  }
  const vars = { FOLDER: portable(shell, folder) };
  const [version = '', found, prefix = '', top, leadsToTop, ...rest] = await ask(shell, LOCATE, { vars });
  const [gitDir = '', index = '', excludes = '', head, branch] = rest;
  checkVersion(version);
  if (!found) throw noFolder(folder);
  if (!top) return { source: shell.path.resolve(folder), prefix: '' };
  // Git resolves links. The editor knows files by the path that the user opened, so that is kept where it can be.
  const source = leadsToTop ? shell.path.resolve(folder, prefix.replaceAll(/[^/]+/g, '..')) : shell.path.resolve(top);
  const repository = { gitDir, index, excludes: [excludes, `${gitDir}/info/exclude`] };
  return { source, prefix, repository, head: head || undefined, branch: branch || undefined };
}

export async function resolveRef(shell: Shell, source: string, ref: string): Promise<string> {
  const text = sh`git -C "$SOURCE" rev-parse -q --verify --end-of-options "$REF^{commit}" || :`;
  const [commit] = await ask(shell, text, { vars: { SOURCE: portable(shell, source), REF: ref.trim() } });
  if (commit) return commit;
  throw new CanvasError('no-ref', l10n.t('{0} has no branch, tag or commit "{1}".', source, ref));
}
