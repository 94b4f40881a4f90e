import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { hasCode } from './errors';
import { log } from './log';

/** A holder refreshes its lock while it lives, so this is how long a dead one is waited for. */
const STALE_MS = 10_000;
const RETRY_MS = 20;

/** Runs `action` while no other process of this machine, and no other caller, holds the same path. Not re-entrant. */
export async function withLock<T>(path: string, action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const release = await acquire(path, signal);
  try {
    return await action();
  } finally {
    await release().catch((error: unknown) => log.warn(`Could not release ${path}`, error));
  }
}

async function acquire(path: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  const onCompromised = (error: Error) => log.warn(`Lost the lock on ${path}`, error);
  for (;;) {
    try {
      return await lock(path, { realpath: false, stale: STALE_MS, onCompromised });
    } catch (error) {
      if (!hasCode(error, 'ELOCKED')) throw error;
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
