import { setTimeout as sleep } from 'node:timers/promises';
import { Lifetime, type Disposable } from '../common/lifetime';
import { log } from '../common/log';
import type { Ledger } from './ledger';

const GATHER_MS = 20;
const POLL_MS = 2000;

/** Looks at a checkout when its files may have changed, and says so if they have. */
export class Watcher {
  private holders = 0;
  private sources: Disposable | undefined;
  private seen = '';
  private due = false;
  private looking = false;

  constructor(private readonly ledger: Ledger) {}

  hold(): Disposable {
    if (this.holders++ === 0) this.sources = this.start();
    return new Lifetime({
      dispose: () => {
        if (--this.holders === 0) this.sources?.dispose();
      },
    });
  }

  private start(): Disposable {
    const { shell, editor, record } = this.ledger;
    const look = () => void this.look();
    // The record changes when another window or the runner acts.
    if (editor && shell.local) return editor.watch(record.root, this.ledger.recordPath, look);
    const timer = setInterval(look, POLL_MS).unref();
    return { dispose: () => clearInterval(timer) };
  }

  private async look(): Promise<void> {
    this.due = true;
    if (this.looking) return;
    this.looking = true;
    for (let pause = GATHER_MS; this.due && this.holders;) {
      await sleep(pause);
      this.due = false;
      const began = performance.now();
      const changed = await this.hasChanged();
      if (changed) this.ledger.changed.fire('seen');
      // A build that writes only ignored files must not keep a core busy.
      pause = changed ? GATHER_MS : performance.now() - began;
    }
    this.looking = false;
  }

  private async hasChanged(): Promise<boolean> {
    try {
      const { baseline, now, missing, record } = await this.ledger.view();
      const before = this.seen;
      this.seen = [baseline, now, missing, record.marks.landed].join();
      return this.seen !== before;
    } catch (error) {
      log.debug('Could not look at a checkout', error);
      return false;
    }
  }
}
