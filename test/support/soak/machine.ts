import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createBirpc } from 'birpc';
import { processesOf } from '../processes';
import { runPath, scratchFolder } from '../scratch';

const FULL_FOR_MS = 700;

/** A user's machine with one window open, and all that can go wrong on it. */
export class Machine {
  private readonly disk = scratchFolder('disk');
  readonly home = join(this.disk, 'home');
  /** A disk that can be filled takes a mount, and so root. */
  readonly hasOwnDisk = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=400m', 'tmpfs', this.disk]).status === 0;
  window;
  private readonly secrets = scratchFolder('secrets');
  private readonly installed = scratchFolder('extensions');
  private version = 0;
  private host;

  constructor() {
    mkdirSync(this.home);
    symlinkSync(join(runPath('CACHE'), 'installs'), join(this.home, 'installs'));
    this.openWindow();
  }

  /** Each acts only on processes that were started for this home. */
  readonly faults = {
    server: () => this.kill(/keeper\.py/),
    supervisor: () => this.kill(/supervisor\.js/),
    gate: () => this.kill(/gate\.js/),
    agent: () => this.kill(/^\S*node \S*acp-program/),
    sockets: () => this.window.cutSockets(),
    window: async () => {
      await this.closeWindow();
      this.openWindow();
    },
    disk: async () => {
      const filler = join(this.disk, 'filler');
      spawnSync('dd', ['if=/dev/zero', `of=${filler}`, 'bs=1M']);
      await sleep(FULL_FOR_MS);
      rmSync(filler, { force: true });
    },
  };

  processes() {
    return processesOf(this.home);
  }

  async closeWindow(): Promise<void> {
    if (this.host.kill('SIGKILL')) await once(this.host, 'exit');
  }

  async dispose(): Promise<void> {
    await this.closeWindow();
    this.kill(/./);
    if (this.hasOwnDisk) spawnSync('umount', ['--lazy', this.disk]);
  }

  /** Each window is an update too: the folder from which the last one started the server is gone. */
  private openWindow(): void {
    rmSync(join(this.installed, String(this.version)), { recursive: true, force: true });
    const root = join(this.installed, String(++this.version));
    for (const part of ['dist/companion', 'config/python'])
      cpSync(join(runPath('ROOT'), part), join(root, part), { recursive: true });
    const host = fork(join(__dirname, 'window.ts'), [this.secrets, root], {
      env: { ...process.env, AGENT_CANVAS_HOME: this.home },
    });
    const window = createBirpc(
      {},
      {
        post: (message) => host.send(message, () => {}),
        on: (receive) => host.on('message', receive),
        timeout: 90_000,
      },
    );
    host.on('exit', () => window.$close(new Error('The window was killed.')));
    [this.host, this.window] = [host, window];
  }

  private kill(pattern: RegExp): void {
    for (const { pid, command } of this.processes())
      if (pattern.test(command)) spawnSync('kill', ['-KILL', String(pid)]);
  }
}
