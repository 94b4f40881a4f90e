import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import { NOT_FOUND, type Shell } from '../common/shell';

/** Marks a script's text. Values reach a script as variables, and are never spliced into it. */
export const sh = String.raw;

export interface ScriptOptions {
  vars?: Record<string, string | undefined>;
  input?: Uint8Array | string;
  signal?: AbortSignal;
}

/** `T` is a scratch folder that goes with the script. `part` divides the output. */
const PRELUDE = sh`
set -e
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_CONFIG_PARAMETERS GIT_DIFF_OPTS CDPATH
export GIT_TERMINAL_PROMPT=0 GIT_OPTIONAL_LOCKS=0
T=$SCRATCH/$RUN
(umask 077; mkdir -p "$T")
trap 'cd /; rm -rf "$T"' EXIT
cd "$T"
part() { printf '\n%s\n' "$RUN"; }
# For a step that fails if another process is just then replacing what it reads.
persist() { for try in 1 2 3 4 5 6 7 8; do "$@" 2>/dev/null && return; done; "$@"; }
refuse() { echo "$1" >&2; exit 1; }
unsigned() { GIT_AUTHOR_NAME='Agent Canvas' GIT_AUTHOR_EMAIL= GIT_COMMITTER_NAME='Agent Canvas' GIT_COMMITTER_EMAIL= "$@"; }
`;

/**
 * Runs the script in `BATCH` in git's own sh, which exists wherever git does. No repository is looked for.
 * As an argument, the whole script would be quoted in each of the shell's error messages.
 */
export const GITS_SHELL = ['git', '--git-dir=none', '-c', 'alias.batch=!eval "unset BATCH; $BATCH"', 'batch'];

/** Runs many git steps in one round trip, and gives the output between each `part` as one character a byte. */
export async function script(shell: Shell, text: string, options: ScriptOptions = {}): Promise<string[]> {
  const run = randomUUID();
  const vars = Object.entries({
    ...options.vars,
    BATCH: PRELUDE + text,
    RUN: run,
    SCRATCH: portable(shell, shell.path.join(shell.home, 'checkouts', 'scratch')),
  });
  const env = Object.fromEntries(vars.map(([name, value]) => [name, value ?? '']));
  const { code, stdout, stderr } = await shell.run(GITS_SHELL, { ...options, env });
  if (code === 0) return stdout.toString('latin1').split(`\n${run}\n`);
  if (code === NOT_FOUND && (await shell.run(['git', 'version'])).code === NOT_FOUND) throw needsGit();
  throw new CanvasError('git', l10n.t('Git failed: {0}', stderr.trim().slice(-2000)));
}

/** Like `script`, for output that is text. */
export async function ask(shell: Shell, text: string, options?: ScriptOptions): Promise<string[]> {
  return (await script(shell, text, options)).map((part) => fromBytes(part).replace(/\n$/, ''));
}

/** `merge-tree --write-tree` came with 2.38. */
export function checkVersion(output: string): void {
  const [found, major, minor] = /(\d+)\.(\d+)\S*/.exec(output) ?? [];
  if (Number(major) * 1000 + Number(minor) < 2038) throw needsGit(found);
}

function needsGit(found?: string): CanvasError {
  const message = found
    ? l10n.t('Git {0} is too old. Checkpoints need Git 2.38 or later.', found)
    : l10n.t('Git was not found. Checkpoints need Git 2.38 or later.');
  const fix = { label: l10n.t('Get Git'), command: 'vscode.open', args: ['https://git-scm.com/downloads'] };
  return new CanvasError('needs-git', message, { fix });
}

/** Git's sh wants forward slashes, also on Windows. */
export const portable = (shell: Shell, path: string) => path.replaceAll(shell.path.sep, '/');

export const fromBytes = (bytes: string) => Buffer.from(bytes, 'latin1').toString();

export const lines = (output = '') => output.split('\n').filter(Boolean);
