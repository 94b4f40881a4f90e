import { fromBytes, lines, sh } from '../git';
import type { Ledger } from '../ledger';

/** Git gets a copy of the refs and none of the configuration, which a sandboxed agent may have written. */
const UNPUSHED = sh`
enter
g none ls-tree -r -d --name-only "$TREE" |
  each sh -c 'for folder; do [ ! -e "$folder/.git" ] || printf "%s\n" "$folder"; done' sh >"$T/nested"
while IFS= read -r folder; do
  own=$(git rev-parse --resolve-git-dir "$folder/.git" 2>/dev/null) && [ -d "$own/objects" ] || continue
  # A clone of a tag, or a submodule's pinned commit, may be on no remote branch though nothing was made in it.
  [ -f "$own/logs/HEAD" ] && cut -f2 "$own/logs/HEAD" | grep -Eqv '^(clone|checkout):' || continue
  rm -rf "$T/refs"; mkdir -p "$T/refs/refs"
  (cd "$own"; find HEAD refs packed-refs shallow -type f 2>/dev/null) | while IFS= read -r ref; do
    mkdir -p "$T/refs/$(dirname "$ref")"; cp "$own/$ref" "$T/refs/$ref"
  done
  ahead=$(GIT_OBJECT_DIRECTORY=$own/objects git --git-dir="$T/refs" rev-list -1 --ignore-missing HEAD --branches --not --remotes || echo unknown)
  [ -z "$ahead" ] || printf '%s\n' "$folder"
done <"$T/nested"`;

/** The submodules and repositories among the files of `tree` that have commits of their own, which no checkpoint holds. */
export async function unpushedRepositories(ledger: Ledger, tree: string): Promise<string[]> {
  const [folders] = await ledger.store.scan(ledger.own, UNPUSHED, { TREE: tree });
  return lines(folders).map(fromBytes);
}
