import { sh } from '../git';

/**
 * Shell functions over trees. `g INDEX ARGS` is git with a scratch index; the script that includes these defines it.
 * Lists of entries have the form that `update-index --index-info` reads.
 */
const TREES = sh`
old_side() { sed 's/^:\([0-7]*\) [0-7]* \([0-9a-f]*\) [0-9a-f]* [A-Z]/\1 \2/' "$@"; }
new_side() { sed 's/^:[0-7]* \([0-7]*\) [0-9a-f]* \([0-9a-f]*\) [A-Z]/\1 \2/' "$@"; }

# TREE, with entries on stdin.
amend() {
  g amended read-tree "$1"
  g amended update-index --index-info
  g amended write-tree
}

# BASE OURS THEIRS. Sets ours and theirs to throwaway commits.
fork() {
  base=$(unsigned g none commit-tree -m base "$1")
  ours=$(unsigned g none commit-tree -m ours -p "$base" "$2")
  theirs=$(unsigned g none commit-tree -m theirs -p "$base" "$3")
}

# OURS THEIRS, as commits. Prints the tree, then the stages of each conflict.
merge() { g none -c merge.directoryRenames=false merge-tree --write-tree --no-messages "$@" || [ $? = 1 ]; }

# BASE OURS THEIRS. Sets blended to a merge in which ours wins each conflict, and lists those in $T/contested.
blend() {
  : >"$T/contested"
  if [ "$1" = "$3" ] || [ "$2" = "$3" ]; then blended=$2; return; fi
  if [ "$1" = "$2" ]; then blended=$3; return; fi
  fork "$@"
  merge "$ours" "$theirs" >"$T/merged"
  read -r blended <"$T/merged"
  awk -F'\t' 'NR > 1 && NF > 1 {
    split($1, entry, " "); if (!($2 in seen)) order[++count] = $2
    seen[$2] = entry[2]; mode[$2, entry[3]] = entry[1]; blob[$2, entry[3]] = entry[2]
  } END { for (i = 1; i <= count; i++) {
    name = order[i]; text = mode[name, 1] ~ /^100/ && mode[name, 2] ~ /^100/ && mode[name, 3] ~ /^100/
    print (mode[name, 2] ? mode[name, 2] " " blob[name, 2] : "0 " seen[name]), (text ? blob[name, 1] " " blob[name, 3] : "- -"), ":" name ":"
  } }' "$T/merged" >"$T/conflicts"
  [ -s "$T/conflicts" ] || return 0
  while read -r mode blob before other name; do
    name=${'${name#:}'}; name=${'${name%:}'}
    if [ "$before" != - ]; then
      g none cat-file blob "$blob" >"$T/ours"; g none cat-file blob "$before" >"$T/base"; g none cat-file blob "$other" >"$T/theirs"
      if g none merge-file -q --ours "$T/ours" "$T/base" "$T/theirs"; then blob=$(g none hash-object -w --stdin <"$T/ours"); fi
    fi
    printf '%s\n' "$name" >>"$T/contested"
    # Where a file met a folder, git moved the file aside.
    printf '0 %s\t%s\n' "$blob" "$name"
    [ "$mode" = 0 ] || printf '%s %s\t%s\n' "$mode" "$blob" "$name" | sed "s/~$ours//"
  done <"$T/conflicts" >"$T/resolved"
  blended=$(amend "$blended" <"$T/resolved")
}
`;

/** The store reads no configuration but its own, so nothing of the user's or the agent's runs or converts bytes. */
export const STORE = sh`
WORK=$T
store() {
  index=$1; shift
  GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_INDEX_FILE=$T/$index.index git --git-dir="$STORE" --work-tree="$WORK" "$@"
}
g() { store "$@"; }
${TREES}`;
