import { watch } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { Engine } from '../../backends/containers/engine';
import type { ContainerFiles, Run } from '../../backends/containers/files';
import { bridge } from '../../backends/containers/loopback';
import { isServerIdle } from '../../backends/containers/idle';
import { hasCode } from '../../common/errors';
import { inBackground, log } from '../../common/log';

const ROUND_MS = 5000;

/** Looks after one running container: bridges the ports that its record admits, and removes it once it is idle. */
export class Warden {
  private readonly bridged = new Set<string>();

  constructor(
    private readonly files: ContainerFiles,
    private readonly container: string,
  ) {}

  /** Resolves once the container is gone. */
  async watch(): Promise<void> {
    const { files } = this;
    // Whoever started this process holds the lock until the run is written.
    const first = await files.exclusively(() => this.ownRun());
    if (!first) return;
    const engine = new Engine(first.socket);
    const names = [files.record.path, files.run.path].map((path) => basename(path));
    let wake = () => {};
    watch(dirname(files.record.path), (event, name) => event === 'rename' && names.includes(name ?? '') && wake());
    for (;;) {
      const { promise: woken, resolve } = Promise.withResolvers<void>();
      wake = resolve;
      try {
        if (!(await this.round(engine))) return;
      } catch (error) {
        if (hasCode(error, 'no-engine')) return;
        log.warn(`Could not check ${files.id}`, error);
      }
      setTimeout(resolve, ROUND_MS);
      await woken;
    }
  }

  /** Gives whether the container goes on. */
  private async round(engine: Engine): Promise<boolean> {
    const { files, container } = this;
    const [record, run, running] = await Promise.all([files.record.read(), this.ownRun(), engine.running(container)]);
    const isWanted = record && run && running;
    if (isWanted) {
      for (const address of record.admitted) this.openBridge(engine, address);
      if ((await this.wasAskedFor(run)) || !(await isServerIdle(run)) || (await engine.hasTerminal(running)))
        return true;
    }
    return files.exclusively(async () => {
      if (await this.ownRun()) {
        // A window may have asked for it while the server was being asked.
        if (isWanted && (await this.wasAskedFor(run))) return true;
        await files.shell.remove(files.run.path);
      }
      log.info(`Removing the container of ${files.id}, which ${isWanted ? 'is idle' : 'has ended'}`);
      await engine.remove(container);
      return false;
    });
  }

  private openBridge(engine: Engine, address: string): void {
    if (this.bridged.has(address)) return;
    this.bridged.add(address);
    const bridging = bridge(engine, this.container, address).finally(() => this.bridged.delete(address));
    inBackground(`The bridge to ${address}`, bridging);
  }

  private async wasAskedFor({ idleSeconds }: Run): Promise<boolean> {
    return Date.now() - (await stat(this.files.run.path)).mtimeMs < idleSeconds * 1000;
  }

  private async ownRun(): Promise<Run | undefined> {
    const run = await this.files.run.read();
    return run?.container === this.container ? run : undefined;
  }
}
