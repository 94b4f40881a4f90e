import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import { sha256 } from '../../common/keys';
import { StoredFile } from '../../common/stored';
import type { Work } from '../../common/work';
import { GITS_SHELL, portable, sh } from '../git';
import type { Ledger } from '../ledger';
import type { CheckoutRecord } from '../record';
import { QUIET } from './locate';

const SCRIPT = '.openhands/setup.sh';
/** What starting git's sh adds, and the keys that a remote server's commands may inherit. */
const WITHHELD =
  'GIT_DIR GIT_CONFIG_PARAMETERS SESSION_API_KEY OH_SESSION_API_KEYS_0 OH_SECRET_KEY OPENHANDS_AUTOMATION_API_KEY';

/** Copies the files that `.worktreeinclude` names and git ignores. The rest are in the checkpoint already. */
const COPY_INCLUDED = sh`${QUIET}
[ -f "$SOURCE/.worktreeinclude" ] || exit 0
cd "$SOURCE"
quiet ls-files -o -i --exclude-from=.worktreeinclude >"$T/named"
sed -e '/\/"\{0,1\}$/d' -e 's|^"|"./|' -e '/^"/!s|^|./|' "$T/named" | quiet check-ignore --stdin | sed 's|^\("\{0,1\}\)\./|\1|' >"$T/wanted"
[ -s "$T/wanted" ] || exit 0
each printf '%s\0' <"$T/wanted" | tar -cf - --null -T - >"$T/copies.tar"
(cd "$ROOT"; tar -xpf - <"$T/copies.tar")
patterns <"$T/wanted" >>"$SCAN/exclude"`;

/** What a set-up left behind stays out of checkpoints, and by a rule for this worktree alone, out of the agent's commits. */
const HIDE_LEFTOVERS = sh`
enter; load; gather_excludes
listing false -o | patterns >"$T/made"
[ -s "$T/made" ] || exit 0
cat "$T/made" >>"$SCAN/exclude"
[ -n "$USER_INDEX" ] || exit 0
own=$(dirname "$USER_INDEX")
{ cat "$USER_EXCLUDES" 2>/dev/null || :; echo; cat "$T/made"; } >"$own/set-up.exclude"
git config --file "$own/set-up.config" core.excludesFile "$own/set-up.exclude"
# The worktrees of a race get here together, and git does not wait for its lock.
include() { git config --local "includeIf.gitdir:$own.path" "$own/set-up.config"; }
include 2>/dev/null || { sleep 1; include; }`;

/** Prepares a new worktree. Gives whether a script ran, which may have changed files. */
export async function setUp(ledger: Ledger, record: CheckoutRecord, work?: Work): Promise<boolean> {
  const { shell, store, editor } = ledger;
  if (!record.repository) return false;
  await store.scan(ledger.own, COPY_INCLUDED, { SOURCE: portable(shell, record.source) });
  const bytes = await shell.readFile(shell.path.join(record.root, SCRIPT));
  if (!bytes) return false;
  const text = new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
  if (record.place === 'container') {
    record.notes.push(`The repository's set-up script, ${SCRIPT}, has not been run in this sandbox.`);
    return false;
  }
  if (!(await isAllowed(ledger, text, work))) return false;

  work?.report?.(l10n.t('Running {0}', SCRIPT));
  // The text that was allowed is what runs, whatever happens to the file.
  const copy = shell.path.join(ledger.folder, 'set-up.sh');
  await shell.writeFile(copy, text, 0o700);
  const start = `unset ${WITHHELD}; ${text.startsWith('#!') ? '' : 'sh '}"$AGENT_CANVAS_SET_UP"`;
  const env = { BATCH: start, AGENT_CANVAS_FOLDER: record.source, AGENT_CANVAS_SET_UP: portable(shell, copy) };
  const run = { argv: GITS_SHELL, cwd: record.root, env, signal: work?.signal };
  const code = editor ? await editor.runSetUp(shell, run) : (await shell.run(run.argv, run)).code;
  work?.signal?.throwIfAborted();
  if (code !== 0) {
    record.notes.push(`The set-up script ${SCRIPT} failed with exit code ${code}.`);
    editor?.warn(l10n.t('{0} failed with exit code {1}. Its terminal has the output.', SCRIPT, code));
  }
  await store.scan(ledger.own, HIDE_LEFTOVERS);
  return true;
}

/** Consent is for one text in one repository. Only a caller that shows progress has a user at hand to ask. */
async function isAllowed({ shell, editor, record: { source } }: Ledger, text: string, work?: Work): Promise<boolean> {
  const file = shell.path.join(shell.home, 'checkouts', 'allowed-set-ups.json');
  const consents = new StoredFile(shell, file, { version: 1, schema: v.record(v.string(), v.string()) });
  const hash = sha256(text);
  const allowed = (await consents.read())?.[source];
  if (allowed === hash) return true;
  if (!work?.report) {
    editor?.warn(
      l10n.t('{0} was not run, since you have not allowed it. Start a worktree from the chat to be asked.', SCRIPT),
    );
    return false;
  }
  if (!(await editor?.allowSetUp({ source, text, changed: allowed !== undefined }))) return false;
  await consents.update((all) => ({ ...all, [source]: hash }));
  return true;
}
