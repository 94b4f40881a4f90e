import { rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { Database } from './database';
import type { LibraryListener } from './library';
import { Store } from './store';

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

const file = workerData as string;
let open: { database: Database; store: Store } | undefined;

function call(method: keyof Store, args: unknown[]): unknown {
  if (!open) {
    const database = new Database(file);
    open = { database, store: new Store(database) };
  }
  return (open.store[method] as (...args: unknown[]) => unknown)(...args);
}

/** A damaged library is only a copy, so it is thrown away and filled again. */
function callOrRebuild(method: keyof Store, args: unknown[]): unknown {
  try {
    return call(method, args);
  } catch (error) {
    const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
    if (code !== SQLITE_CORRUPT && code !== SQLITE_NOTADB) throw error;
    open?.database.close();
    open = undefined;
    for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
    void host.emptied.asEvent();
    return call(method, args);
  }
}

const host = createBirpc<LibraryListener>(
  {},
  {
    post: (message) => parentPort!.postMessage(message),
    on: (receive) => parentPort!.on('message', receive),
    resolver:
      (method) =>
      (...args: unknown[]) =>
        callOrRebuild(method as keyof Store, args),
  },
);
