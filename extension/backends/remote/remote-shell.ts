import * as l10n from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { AgentServerClient } from '@openhands/typescript-client/clients';
import { CanvasError } from '../../common/errors';
import { inBackground } from '../../common/log';
import { FORCE_REMOVE, succeeded, type RunOptions, type RunResult, type Shell } from '../../common/shell';
import { quote } from './quote';

/** A command is one argument to `sh`, and Linux allows 128 kB. */
const INLINE_INPUT = 48_000;
const INLINE_SCRIPT = 100_000;
/** As base64 this stays within one chunk of output, which is all that older servers return. */
const INLINE_OUTPUT = 700_000;
const STDERR_BYTES = 64_000;
/** Proxies give up on a silent request after a minute, so a longer command is waited for in several. */
const WAIT_SECONDS = 40;
const TRANSFER_SECONDS = 1800;
const MISSING = 44;

/** Keeps the mode and follows a link, as saving on this machine does. */
const REPLACE = `file=$(readlink -f -- "$1" 2>/dev/null) || file=$1
[ ! -d "$file" ] || { echo "$file is a folder" >&2; exit 1; }
new="$file.$$.tmp"
trap 'rm -f -- "$new"' EXIT
mkdir -p -- "$(dirname -- "$file")" || exit
if [ -n "$2" ]; then (umask 077; : > "$new") && chmod "$2" "$new"; elif [ -e "$file" ]; then cp -p -- "$file" "$new"; fi &&
  cat > "$new" || exit
[ $(wc -c < "$new") -eq "$3" ] || { echo "$file arrived incomplete, and was not replaced" >&2; exit 1; }
mv -f -- "$new" "$file"`;

/**
 * A server's machine, through its bash and file routes. Those carry text only, so output travels as base64 or as a
 * download. Each run has a private folder there for its input, output and exit code.
 */
export class RemoteShell implements Shell {
  readonly local = false;
  readonly path = posix;

  /** Asks the machine where its home is, which also tries the key. */
  static async open(client: AgentServerClient): Promise<RemoteShell> {
    const script = 'home=${AGENT_CANVAS_HOME:-$HOME/.agent-canvas}; mkdir -p -m 700 "$home" && printf %s "$home"';
    const { stdout, stderr } = await client.bash.executeCommand(script, undefined, WAIT_SECONDS);
    if (stdout?.startsWith('/')) return new RemoteShell(client, stdout);
    const message = l10n.t('The server needs a POSIX shell and a home folder that it can write to. {0}', stderr ?? '');
    throw new CanvasError('no-shell', message);
  }

  constructor(
    private readonly client: AgentServerClient,
    readonly home: string,
    private readonly waitSeconds = WAIT_SECONDS,
  ) {}

  run(argv: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    // The server keeps every command line in its log, and an environment may hold a key.
    const hasKeys = Object.keys(options.env ?? {}).some((name) => /KEY$|TOKEN|SECRET|PASSWORD/i.test(name));
    return this.execute(argv, options, hasKeys);
  }

  async readFile(path: string): Promise<Buffer | undefined> {
    const result = await this.run(['sh', '-c', `[ -e "$1" ] || exit ${MISSING}; cat < "$1"`, 'sh', path]);
    return result.code === MISSING ? undefined : succeeded(result).stdout;
  }

  async writeFile(path: string, input: Uint8Array | string, mode?: number, { keyless = false } = {}): Promise<void> {
    const isPrivate = !keyless && mode !== undefined && (mode & 0o077) === 0;
    const argv = ['sh', '-c', REPLACE, 'sh', path, mode?.toString(8) ?? '', String(Buffer.byteLength(input))];
    succeeded(await this.execute(argv, { input }, isPrivate));
  }

  async remove(path: string): Promise<void> {
    // With a final slash, rm would go through a link.
    succeeded(await this.run(['sh', '-c', FORCE_REMOVE, 'sh', path.replace(/(?<=.)\/+$/, '')]));
  }

  private async execute(argv: readonly string[], options: RunOptions, isPrivate: boolean): Promise<RunResult> {
    const { signal } = options;
    signal?.throwIfAborted();
    const folder = posix.join(this.home, 'tmp', randomUUID());
    const script = await this.stage(folder, commandOf(argv, options), Buffer.from(options.input ?? ''), isPrivate);
    signal?.throwIfAborted();
    const cancel = () => inBackground('Stopping a remote command', this.bash(folder, CANCEL));
    signal?.addEventListener('abort', cancel);
    try {
      let answer = await this.bash(folder, `${launch(script, this.waitSeconds)}\n${REPORT}`);
      while (answer.state === 'running' && !signal?.aborted)
        answer = await this.bash(folder, `${poll(this.waitSeconds)}\n${REPORT}`);
      signal?.throwIfAborted();
      if (answer.state === 'done') return { code: answer.code, stdout: answer.bytes, stderr: answer.stderr };
      if (answer.state === 'large')
        return { code: answer.code, stdout: await this.download(folder), stderr: answer.stderr };
      return {
        code: 1,
        stdout: Buffer.alloc(0),
        stderr: answer.stderr || l10n.t('The command was cut off on the server.'),
      };
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Gives the script that runs the command. What is large or private is uploaded first. */
  private async stage(folder: string, command: string, input: Buffer, isPrivate: boolean): Promise<string> {
    const upload = (name: string, content: Buffer | string) => {
      const body = new FormData();
      body.append('file', new Blob([content]), name);
      const params = { path: posix.join(folder, name) };
      return this.client.post('/api/file/upload', body, { params, timeoutSeconds: TRANSFER_SECONDS });
    };
    const isInline = input.length === 0 || (input.length <= INLINE_INPUT && !isPrivate);
    // Always a pipe: dash 0.5.11 loses a redirection of a subshell that is itself inside a redirected group.
    const script = `${isInline ? `printf %s '${input.toString('base64')}' | base64 -d` : 'cat "$run/in"'} | (${command})`;
    const isScriptInline = Buffer.byteLength(script) <= INLINE_SCRIPT && !isPrivate;
    await Promise.all([isInline || upload('in', input), isScriptInline || upload('script', script)]);
    return isScriptInline ? script : '. "$run/script"';
  }

  private async download(folder: string): Promise<Buffer> {
    try {
      const options = { params: { path: `${folder}/out` }, timeoutSeconds: TRANSFER_SECONDS };
      return Buffer.from(
        await this.client.get<ArrayBuffer>('/api/file/download', { ...options, responseType: 'arrayBuffer' }),
      );
    } finally {
      inBackground('Removing remote output', this.bash(folder, 'rm -rf "$run"'));
    }
  }

  private async bash(folder: string, script: string) {
    const command = `run=${quote(folder)}\n${script}`;
    const { stdout, stderr } = await this.client.bash.executeCommand(command, undefined, 3 * WAIT_SECONDS);
    const [, state, code, base64 = ''] = /^(\w+) ?(\d*)\n(.*)$/s.exec(stdout ?? '') ?? [];
    return { state, code: Number(code), bytes: Buffer.from(base64, 'base64'), stderr: stderr ?? '' };
  }
}

function commandOf(argv: readonly string[], { cwd, env = {} }: RunOptions): string {
  const steps = Object.entries(env).map(([name, value]) =>
    value === undefined ? `unset ${quote(name)}` : `export ${quote(`${name}=${value}`)}`,
  );
  // A missing folder is reported as a missing program is, here as on this machine.
  return [...(cwd ? [`{ cd -- ${quote(cwd)} || exit 127; }`] : []), ...steps, `exec ${quote(...argv)}`].join(' && ');
}

/** The command runs in the background and wakes this shell by ending its `sleep`, so a quick one costs no polling. */
const launch = (script: string, seconds: number) => `mkdir -p "$run" && chmod 700 "$run/.." || exit
echo $$ > "$run/group"
[ ! -e "$run/cancelled" ] || { rm -rf "$run"; exit; }
sleep ${seconds} > /dev/null 2>&1 &
timer=$!
{ { ${script}; } > "$run/out" 2> "$run/err"; echo $? > "$run/code"; [ -e "$run/late" ] || kill -9 $timer; } > /dev/null 2>&1 &
wait $timer 2> /dev/null
: > "$run/late"`;

const poll = (seconds: number) =>
  `n=0; while [ -d "$run" ] && [ ! -s "$run/code" ] && [ $((n += 1)) -le ${seconds * 5} ]; do sleep 0.2; done`;

const REPORT = `if [ ! -s "$run/code" ]; then kill -0 "-$(cat "$run/group")" 2> /dev/null && echo running; exit; fi
read -r code < "$run/code"
tail -c ${STDERR_BYTES} "$run/err" >&2
if [ $(wc -c < "$run/out") -gt ${INLINE_OUTPUT} ]; then echo "large $code"; exit; fi
echo "done $code"; base64 < "$run/out"; rm -rf "$run"`;

/** The server starts each command as a process group of its own. A cancellation can overtake the start. */
const CANCEL = `mkdir -p "$run" && : > "$run/cancelled"
[ -s "$run/group" ] || exit
[ -s "$run/code" ] || kill -TERM "-$(cat "$run/group")"
rm -rf "$run"`;
