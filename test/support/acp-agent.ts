import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runPath, scratchFolder } from './scratch';

/** One thing that the scripted agent does. Paths are from its working folder. */
export type AcpStep =
  /** An array is sent one item to a chunk. */
  | { say: string | string[]; paceMs?: number }
  | { think: string }
  /** Asks first, unless `ask` is false. */
  | { write: string; text: string; ask?: boolean }
  /** A shell command, whose output streams. Asks first, unless `ask` is false. */
  | { run: string; ask?: boolean }
  /** Asks leave for any tool call, and says `allowed` or `denied`. */
  | { permit: object }
  /** Asks the user, and says the reply as JSON. */
  | { question: string; properties: object }
  | { plan: [title: string, status: 'pending' | 'in_progress' | 'completed'][] }
  /** Any other `session/update`. */
  | { update: object }
  /** Waits for `release` or a stop. A `deaf` agent ignores the stop. */
  | { hold: string; deaf?: boolean }
  /** Writes straight to its standard output. */
  | { print: string }
  /** Answers the prompt with an internal error. */
  | { fail: string }
  /** Prints this and exits. */
  | { crash: string };

export interface AcpOptions {
  /** No loading, forking, modes or commands, one session id for all, and the same id for every tool call. */
  minimal?: boolean;
  /** Answers `initialize` only after `release('start')`. */
  slowStart?: boolean;
}

interface Received {
  at: number;
  pid: number;
  method?: string;
  params?: { prompt?: { text?: string }[]; [field: string]: unknown };
  result?: Record<string, unknown>;
}

/** A quick ACP program that follows the steps which each prompt names. */
export class AcpAgent {
  private readonly folder = scratchFolder('acp');
  private scripts = 0;
  /** Pass the agent itself as a task's `agent` in this process, or `{ command }` to another. */
  readonly command: string[];

  constructor(options: AcpOptions = {}) {
    const program = join(runPath('ROOT'), 'test', 'support', 'acp-program.mjs');
    this.command = ['node', program, this.folder, JSON.stringify(options)];
  }

  /** A message that makes it take these steps. To any other it says "Done." */
  prompt(text: string, ...steps: AcpStep[]): string {
    const name = `#${++this.scripts}`;
    writeFileSync(join(this.folder, name), JSON.stringify(steps));
    return `${text} ${name}`;
  }

  release(hold: string): void {
    writeFileSync(join(this.folder, `release-${hold}`), '');
  }

  reached(hold: string): boolean {
    return existsSync(join(this.folder, `reached-${hold}`));
  }

  /** Every message that any of its processes has read. */
  get received(): Received[] {
    const log = join(this.folder, 'log');
    const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line));
  }

  /** The whole text of each prompt. */
  get prompts(): string[] {
    return this.received.flatMap(({ params }) => params?.prompt?.map(({ text }) => text).join('') ?? []);
  }
}
