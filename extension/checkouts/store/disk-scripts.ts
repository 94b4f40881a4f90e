import { sh } from '../git';
import { STORE } from './tree-scripts';

/*
 * Scripts that read and write a folder (`ROOT`). `SCAN` holds what is remembered of it: an index, what was ignored,
 * and unusual permissions. Each run works on a copy of the index and moves it back, so that readers need no lock and
 * a crash leaves none. `add` and `status` are never used: they run the filters and monitors of nested repositories.
 */
export const DISK = sh`${STORE}
present() { [ -d "$ROOT" ] && [ ! -e "$SCAN/unfinished" ] && { [ -z "$LINKED" ] || [ -e "$ROOT/.git" ] || [ -n "$(ls -A "$ROOT")" ]; }; }
enter() { WORK=$ROOT; cd "$ROOT"; [ -d "$SCAN" ] || mkdir -p "$SCAN"; }
load() { [ ! -f "$SCAN/index" ] || persist cp -p "$SCAN/index" "$T/disk.index"; }
save() { mv -f "$T/disk.index" "$SCAN/index"; }
listing() { g disk -c core.quotePath="$1" ls-files --exclude-per-directory=.gitignore --exclude-from="$T/exclude" $2 ${'${3:+-- "$3"}'}; }

# The OpenHands planner keeps its notes in .agents_tmp.
gather_excludes() {
  for file in "$USER_EXCLUDES" "$REPO_EXCLUDES" "$SCAN/exclude"; do [ ! -f "$file" ] || set -- "$@" "$file"; done
  LC_ALL=C awk 'BEGIN { print ENVIRON["OWN_FILES"]; print ".agents_tmp/" } { sub(/^\357\273\277/, ""); print }' "$@" </dev/null >"$T/exclude"
}

# Names on stdin become patterns that match them.
patterns() { LC_ALL=C sed -e 's/[[*? ]/\\&/g' -e '/^"/{s/^"//;s/"$//;s/\\[0-7][0-7][0-7]/?/g;s/\\[abfnrtv]/?/g;}' -e 's|^|/|'; }

# What is ignored now stays out, so a change to .gitignore cannot make the user's files look new.
note_ignored() {
  listing false '-o -i --directory' | LC_ALL=C awk '
    { name = $0; gsub(/^"|"$/, "", name) }
    NR > 1 && !(last ~ /\/$/ && index(name, last) == 1) { print line }
    { last = name; line = $0 } END { if (NR) print line }' | patterns >"$T/ignored"
  mv -f "$T/ignored" "$SCAN/exclude"
}

# Names on stdin, as arguments of a program.
each() {
  sed -e '/^"/{s/^"//;s/"$//;s/\\"/"/g;}' -e 's/%/%%/g' | while IFS= read -r name; do printf "./$name\\0"; done | xargs -0 "$@"
}

# FILE of names. Prints each with its permissions.
permissions() {
  [ -s "$1" ] || return 0
  case $OSTYPE in darwin* | *bsd*) stat='/usr/bin/stat -f %Lp' ;; *) stat='stat -c %a' ;; esac
  if each $stat <"$1" >"$1.bits" 2>/dev/null; then paste "$1.bits" "$1"; fi
}

# FILE of entries. Prints those that are files on the disk, ignored or not.
on_disk() {
  rm -f "$T/probe.index"
  g probe update-index --index-info <"$1"
  g probe diff-files --raw | awk -F'\t' '$1 ~ /^:[0-7]+ 1[02]0/ { print $2 }'
}

# FILE of names. One that cannot be read is left out, and named in $T/unread.
add() {
  [ -s "$1" ] || return 0
  touched=1
  cp "$1" "$T/adding"
  until LC_ALL=C g disk update-index --add --remove --replace --verbose --stdin <"$T/adding" >"$T/added" 2>"$T/failure"; do
    grep -q -e 'Permission denied' -e 'No such file' -e 'short read' -e 'unsupported file type' "$T/failure" || refuse "$(cat "$T/failure")"
    grep -e "^add '" -e "^remove '" "$T/added" >"$T/done" || :
    failed=$(($(wc -l <"$T/done") + 1))
    sed -n "$failed"p "$T/adding" | grep '' >>"$T/unread" || refuse "$(cat "$T/failure")"
    sed "$failed"d "$T/adding" >"$T/rest"; mv "$T/rest" "$T/adding"
  done
}
drop() { if [ -s "$1" ]; then touched=1; g disk update-index --force-remove --stdin <"$1"; fi; }

# Git lists a nested repository as a folder, but looks inside once the index has an entry there.
enter_nested() {
  seed=$(g none hash-object -w --stdin </dev/null)
  while grep '/"\{0,1\}$' "$T/new" | sed 's|/\("\{0,1\}\)$|/.agent-canvas-seed\1|' >"$T/nested"; [ -s "$T/nested" ]; do
    cat "$T/nested" >>"$T/seeds"
    [ -z "$(sort "$T/seeds" | uniq -d)" ] || break
    awk -v seed="$seed" '{ print "100644 " seed "\t" $0 }' "$T/nested" | g disk update-index --index-info
    listing true -o >"$T/new"
  done
  drop "$T/seeds"
}

# Divides names between $T/gone and $T/stale, and prints a word for each case that needs more work.
sort_out() {
  awk -F'\t' -v limit="$MOST_FILES" 'BEGIN { T = ENVIRON["T"] }
    NF > 1 && $1 !~ /^:[0-7]+ 1[02]0/ { print $2 >(T "/gone"); if ($1 ~ / 160000 /) nested = 1; next }
    /\/"?$/ { nested = 1; next }
    { print $NF >(T "/stale"); count++ }
    /\.gitignore"?$/ { rules = 1 }
    END { print (nested ? "nested" : "") (rules ? "rules" : "") (count > limit ? "many" : "") }' "$T/changed" "$T/new"
}

# Sets now to the checkpoint LAST with what was seen since. Deletions do not count: they may be the folder going.
recall() {
  missing=1
  [ -n "$LAST" ] || refuse "$ROOT is missing."
  seen=$(g disk write-tree)
  g none diff-tree -r --diff-filter=d "$LAST" "$seen" >"$T/since"
  now=$(new_side "$T/since" | amend "$LAST")
}

# Sets now to a tree of the folder. Files of the trees in KEEP stay in though they are ignored.
snapshot() {
  touched=; rechecked=; export T
  load
  if ! present; then recall; return; fi
  enter; gather_excludes
  g disk diff-files --raw --ignore-submodules=dirty >"$T/changed" & differ=$!
  listing true -o >"$T/new"
  wait $differ
  if [ -n "$NOTE_IGNORED" ]; then note_ignored & fi
  found=$(sort_out)
  case $found in *nested*) wait; drop "$T/gone"; listing true -o >"$T/new"; enter_nested; found=$(sort_out) ;; esac
  case $found in *many*) refuse too-many-files ;; esac
  drop "$T/gone"
  if [ -s "$T/stale" ]; then permissions "$T/stale" | grep -Ev '^(644|755|664|775|777)' >>"$SCAN/modes" & fi
  add "$T/stale"
  case $found$RECHECK in *rules*) listing true '-c -i' >"$T/ignored-now"; drop "$T/ignored-now"; rechecked=1 ;; esac
  if [ -f "$USER_INDEX" ] && { [ -n "$rechecked" ] || ! [ "$SCAN/tracked" -nt "$USER_INDEX" ]; }; then
    : >"$T/tracked"
    git -c core.fsmonitor=false -c core.quotePath=true ls-files -s -c -i --exclude-standard --exclude-from="$T/exclude" |
      awk -F'\t' '/^1[02]0/ { split($1, entry, " "); print entry[1] " " substr(entry[2], 1, 40) "\t" $2 }' >"$T/forced"
    if [ -s "$T/forced" ]; then on_disk "$T/forced" >"$T/forced-names"; add "$T/forced-names"; fi
  fi
  now=$(g disk write-tree)
  for kept in $KEEP; do
    [ "$kept" != "$now" ] || continue
    g none diff-tree -r --diff-filter=D "$kept" "$now" >"$T/lost"
    if [ -s "$T/lost" ]; then
      old_side "$T/lost" >"$T/kept"; on_disk "$T/kept" >"$T/kept-names"
      if [ -s "$T/kept-names" ]; then add "$T/kept-names"; now=$(g disk write-tree); fi
    fi
  done
  wait
  [ -z "$touched" ] || save
  [ ! -f "$T/tracked" ] || mv -f "$T/tracked" "$SCAN/tracked"
}
`;

/**
 * Turns the files that differ between `NOW` and `TARGET` into the target's. Git refuses if one has changed since.
 * Prints the tree of what was there, with any ignored files that stood in the way. One that matches
 * `IMMOVABLE` stops it instead.
 */
export const RESTORE = sh`${DISK}
enter; load; gather_excludes
g disk read-tree --reset "$NOW"
g disk update-index -q --refresh >/dev/null || :
note_ignored
g none diff-tree -r --diff-filter=A "$NOW" "$TARGET" >"$T/raw"
new_side "$T/raw" >"$T/coming"
on_disk "$T/coming" >"$T/in-the-way"
g none diff-tree -r --name-only --diff-filter=D "$NOW" "$TARGET" >"$T/going"
# Where letter case does not count, a file that changes only the case of its name is not in its own way.
if [ -s "$T/in-the-way" ] && [ "$(g none config core.ignorecase)" = true ]; then
  awk 'FILENAME ~ /going$/ { going[tolower($0)]; next } !(tolower($0) in going)' "$T/going" "$T/in-the-way" >"$T/others"
  mv "$T/others" "$T/in-the-way"
fi
g probe ls-files --killed >"$T/killed"
awk 'FILENAME ~ /going$/ { going[$0]; next } !($0 in going)' "$T/going" "$T/killed" >>"$T/in-the-way"
if grep "$IMMOVABLE" "$T/in-the-way" >"$T/immovable"; then refuse "in-the-way $(head -n 1 "$T/immovable")"; fi
add "$T/in-the-way"
[ ! -s "$T/unread" ] || refuse "$(cat "$T/failure")"
saved=$(g disk write-tree)
g none diff-tree -r "$saved" "$TARGET" >"$T/raw"
# Git only warns of a file that it cannot delete.
cut -f2 "$T/raw" | each sh -c 'for file; do folder=${'${file%/*}'}; [ ! -d "$folder" ] || [ -w "$folder" ] || echo "$folder"; done' sh >"$T/locked"
[ ! -s "$T/locked" ] || refuse "$(head -n 1 "$T/locked"): Permission denied"
awk -F'\t' '/^:100/ { print $2 }' "$T/raw" >"$T/replaced"
permissions "$T/replaced" >"$T/modes"
LC_ALL=C g disk read-tree -m -u "$saved" "$TARGET"
save
touch "$SCAN/modes"
awk -F'\t' 'FILENAME !~ /raw$/ { mode[$2] = $1; next }
  $1 ~ /^:[0-7]+ 100/ && ($2 in mode) { print mode[$2] ":" ($1 ~ / 100755 / ? "+" : "-") "\t" $2 }' "$SCAN/modes" "$T/modes" "$T/raw" |
  grep -Ev '^(644:-|755:\+)' >"$T/special" || :
for mode in $(cut -f1 "$T/special" | sort -u); do
  grep "^$mode" "$T/special" | cut -f2 >"$T/same"
  each chmod "${'${mode%:*}'}" <"$T/same"
  case $mode in [46][46][46]:+) each chmod a+x ;; [46][46]0:+) each chmod ug+x ;; *:+) each chmod u+x ;; *) each chmod a-x ;; esac <"$T/same"
done
grep -Ev '^(644|755)' "$T/modes" >>"$SCAN/modes" || :
printf %s "$saved"
`;
