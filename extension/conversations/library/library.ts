import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { Emitter } from '../../common/events';
import type { Remote } from '../../protocol/channel';
import type { Store } from './store';

/** It is in the file's name, so that two versions of the extension can run side by side, each filling its own copy. */
const FORMAT = 1;

export interface LibraryListener {
  emptied(): void;
}

/** The local copy of every conversation. SQLite blocks, so it runs in a worker. */
export class Library {
  private readonly emptied = new Emitter();
  /** It was damaged, and starts again from nothing. */
  readonly onDidEmpty = this.emptied.event;
  readonly store: Remote<Store>;
  private readonly worker: Worker;

  constructor(home: string, script: string) {
    this.worker = new Worker(script, { workerData: join(home, 'library', `library-${FORMAT}.sqlite`) });
    this.store = createBirpc<Store, LibraryListener>(
      { emptied: () => this.emptied.fire() },
      {
        post: (message) => this.worker.postMessage(message),
        on: (receive) => this.worker.on('message', receive),
        timeout: -1,
      },
    );
    this.worker.on('error', (error: Error) => this.store.$close(error));
  }

  async dispose(): Promise<void> {
    await this.worker.terminate();
    this.store.$close();
  }
}
