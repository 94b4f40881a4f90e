import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import defaults from '../../../config/defaults.json';
import { backoff } from '../../backends/backoff';
import type { Launch, ServiceStatus } from '../../backends/managed/control';
import { layoutOf } from '../../backends/managed/layout';
import type { Address } from '../../backends/server/address';
import { messageOf } from '../../common/errors';
import { newKey } from '../../common/keys';
import { log } from '../../common/log';
import { mask } from '../../common/mask';
import { KeptPort } from './kept-port';

/** As `keeper.py` prints it. */
const READY = /^agent-canvas: listening on port (\d+)$/;
const LINES_IN_ERROR = 6;
/** A service that stayed up this long starts its count of crashes anew. */
const STABLE_MS = 60_000;
const KILL_AFTER_MS = 10_000;
const LAST_OUTPUT_MS = 500;

/** What `keeper.py` runs. `{port}` in a value of `env` becomes the port that it gets. */
export interface Plan {
  /** A script's path. */
  program: string;
  env: Record<string, string>;
  /** Called once it listens, or has failed to. */
  cleanUp?: () => Promise<void>;
}

interface ServiceOptions {
  name: string;
  launch: Launch;
  /** Its working folder, which also remembers its port. */
  folder: string;
  plan: (key: string) => Promise<Plan>;
  onDidChange: () => void;
}

/** One Python server on loopback, with a new key at each start. It is started again when it crashes. */
export class Service {
  status: ServiceStatus = { name: 'stopped' };
  startedAt = new Date();
  private child?: ChildProcessWithoutNullStreams;
  private running?: { stop: AbortController; ended: Promise<void> };

  constructor(private readonly options: ServiceOptions) {}

  get isReady(): boolean {
    return this.status.name === 'ready';
  }

  address(): Address {
    if (this.status.name !== 'ready') throw new Error(`The ${this.options.name} is not running.`);
    return this.status.address;
  }

  start(): void {
    if (this.running) return;
    const stop = new AbortController();
    const ended = this.keepRunning(stop.signal)
      .catch((error: unknown): ServiceStatus => ({ name: 'failed', output: messageOf(error) }))
      .then((status) => {
        this.running = undefined;
        this.set(stop.signal.aborted ? { name: 'stopped' } : status);
      });
    this.running = { stop, ended };
    this.set({ name: 'starting' });
  }

  async stop(): Promise<void> {
    this.running?.stop.abort();
    this.child?.stdin.end();
    const impatience = setTimeout(() => this.child?.kill('SIGKILL'), KILL_AFTER_MS);
    await this.running?.ended;
    clearTimeout(impatience);
  }

  private async keepRunning(signal: AbortSignal): Promise<ServiceStatus> {
    for (let crashes = 0; ; crashes++) {
      this.startedAt = new Date();
      const output = await this.runOnce(signal);
      if (Date.now() - this.startedAt.getTime() > STABLE_MS) crashes = 0;
      // One that never listened would only fail the same way again.
      const hadListened = this.status.name === 'ready';
      if (signal.aborted || !hadListened || crashes >= defaults.limits.serverRestarts)
        return { name: 'failed', output };
      this.set({ name: 'starting' });
      await sleep(backoff(crashes), undefined, { signal });
    }
  }

  /** Resolves when the process has ended, with its last lines. */
  private async runOnce(signal: AbortSignal): Promise<string> {
    const { name, folder, launch } = this.options;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const key = newKey();
    const kept = new KeptPort(join(folder, 'port'));
    const port = await kept.read();
    const { cleanUp, ...plan } = await this.options.plan(key);
    const lastLines: string[] = [];
    const onListening = async (actualPort: string) => {
      await Promise.allSettled([cleanUp?.(), kept.keep(Number(actualPort))]);
      if (this.child) this.set({ name: 'ready', address: { url: `http://127.0.0.1:${actualPort}`, key } });
    };
    const onLine = (line: string) => {
      const listening = this.status.name === 'starting' && READY.exec(line)?.[1];
      if (listening) return void onListening(listening);
      if (!line.trim()) return;
      log.debug(`[${name}] ${line}`);
      if (lastLines.push(mask(line.trim())) > LINES_IN_ERROR) lastLines.shift();
    };

    try {
      signal.throwIfAborted();
      // -I keeps the user's PYTHONPATH from the server, while the commands that it runs still get it.
      const args = ['-I', '-u', '-X', 'utf8', layoutOf(launch.home).script('keeper.py')];
      const child = (this.child = spawn(launch.python, args, { cwd: folder, windowsHide: true }));
      log.info(`Started ${name} as process ${child.pid}`);
      child.stdin.on('error', (error) => log.warn(`Could not write to ${name}`, error));
      child.stdin.write(`${JSON.stringify({ ...plan, port, lock: join(folder, 'lock') })}\n`);
      for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', onLine);
      await new Promise((resolve, reject) => {
        // A command that outlives a crash holds the pipes open, so `close` may never come.
        child
          .on('error', reject)
          .on('close', resolve)
          .on('exit', () => setTimeout(resolve, LAST_OUTPUT_MS));
      });
      log.info(`${name} ended with ${child.signalCode ?? child.exitCode}`);
      return lastLines.join('\n');
    } finally {
      this.child = undefined;
      await cleanUp?.();
    }
  }

  private set(status: ServiceStatus): void {
    this.status = status;
    this.options.onDidChange();
  }
}
