import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { limits } from '../../../config/defaults.json';
import { hasCode } from '../../common/errors';
import { processTree, signalAll, TREE_VARIABLE } from './process-tree';
import { Peer, RpcError, type Handlers } from './rpc';

/** The server keeps 500 characters of an error. */
const LAST_WORDS = 360;
const EXIT_GRACE_MS = 1000;
const DRAIN_MS = 200;

/** A running ACP program, and all that it starts. */
export class Adapter {
  readonly peer: Peer;
  readonly mark = randomUUID();
  private readonly pid?: number;
  private readonly exited: Promise<unknown>;
  private ending?: Promise<void>;
  private lastWords = '';

  constructor(
    [program = '', ...args]: string[],
    root: string,
    env: NodeJS.ProcessEnv,
    handlers: Pick<Handlers, 'request' | 'notification'>,
  ) {
    const child = spawn(program, args, {
      cwd: root,
      env: { ...env, PWD: root, [TREE_VARIABLE]: this.mark },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.pid = child.pid;
    this.exited = new Promise((resolve) => child.on('exit', resolve));
    const overflow = () => void this.end(`The agent sent a message of more than ${limits.acpLineBytes} bytes.`);
    const noise = (line: string) => this.log(`${line.slice(0, LAST_WORDS)}\n`);
    this.peer = new Peer(child.stdout!, child.stdin!, { ...handlers, noise, overflow }, limits.acpLineBytes);
    child.stderr!.setEncoding('utf8').on('data', (text: string) => this.log(text));

    child.on('error', (error) => {
      const cause = hasCode(error, 'ENOENT') ? `it was not found, or the folder ${root} is missing` : error.message;
      void this.end(`Could not start ${program}: ${cause}.`);
    });
    child.on('exit', (code, signal) => {
      // Its last output may still be in the pipes, which a child of its own may hold open for ever.
      const report = () =>
        this.end(`The agent ended unexpectedly (${signal ?? `exit code ${code}`}). ${this.lastWords}`);
      child.on('close', report);
      setTimeout(report, DRAIN_MS);
    });
  }

  get alive(): boolean {
    return !this.ending;
  }

  /** Fails what it has not answered, and ends its whole tree. */
  end(reason = 'The agent was ended.'): Promise<void> {
    this.peer.close(new RpcError(stripVTControlCharacters(reason).trim()));
    return (this.ending ??= this.endTree());
  }

  private async endTree(): Promise<void> {
    if (this.pid === undefined) return;
    const tree = processTree(this.pid, this.mark);
    signalAll(tree, 'SIGTERM');
    await Promise.race([this.exited, sleep(EXIT_GRACE_MS)]);
    signalAll([...tree, ...processTree(this.pid, this.mark)], 'SIGKILL');
  }

  private log(text: string): void {
    this.lastWords = (this.lastWords + text).slice(-LAST_WORDS);
    process.stderr.write(text);
  }
}
