import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { inBackground } from '../../common/log';
import type { Shell } from '../../common/shell';

const POLL_MS = 300;

/** Prefers bash, which is what people type for, and reports where the command left off. */
const SCRIPT = `mkdir -p -- "$(dirname -- "$1")"
exec "$(command -v bash || echo sh)" -c 'exec 3>&1 > "$1" 2>&1; trap "pwd >&3" EXIT; line=$2; set --; eval "$line"' sh "$@"`;

/** Runs typed command lines one after another on a machine that has no terminal to offer. Only the folder carries over. */
export class CommandRunner {
  constructor(
    private readonly shell: () => Promise<Shell>,
    public directory: string,
  ) {}

  /** Prints output as it comes, and gives the exit code. */
  async run(line: string, print: (text: string) => void, signal: AbortSignal): Promise<number> {
    const shell = await this.shell();
    const output = shell.path.join(shell.home, 'tmp', `terminal-${randomUUID()}`);
    const decoder = new TextDecoder();
    let offset = 0;
    const printNew = async () => {
      const { stdout } = await shell.run(['tail', '-c', `+${offset + 1}`, output]);
      offset += stdout.length;
      print(decoder.decode(stdout, { stream: true }));
    };

    const running = shell.run(['sh', '-c', SCRIPT, 'sh', output, line], { cwd: this.directory, signal });
    const ended = Promise.allSettled([running]).then(() => true);
    try {
      while (!(await Promise.race([ended, sleep(POLL_MS, false)]))) await printNew();
      await printNew();
      const { code, stdout, stderr } = await running;
      print(stderr);
      this.directory = stdout.toString().replace(/\n$/, '') || this.directory;
      return code;
    } finally {
      inBackground('Removing terminal output', shell.remove(output));
    }
  }
}
