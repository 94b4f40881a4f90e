import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { hasCode } from './errors';
import { inBackground, log } from './log';
import { succeeded, type Shell } from './shell';

/** A holder refreshes its lock while it lives, so this is how long a dead one is waited for. */
const STALE_MS = 10_000;
const RETRY_MS = 20;
const REFRESH_MS = 3000;

/**
 * The same folder that `withLock` makes, so a runner on that machine and a window elsewhere exclude each other. Once it
 * is held, a first byte tells whether the file `$2` follows.
 */
const ACQUIRE = `(umask 077; mkdir -p "$(dirname "$1")") || exit
for attempt in 1 2 3 4 5; do
  if why=$(LC_ALL=C mkdir "$1" 2>&1); then
    if [ -e "$2" ]; then printf +; cat < "$2" || { rmdir "$1"; exit 1; }; else printf 0; fi
    exit
  fi
  case $why in *'File exists'*) ;; *) echo "$why" >&2; exit 1 ;; esac
  [ -z "$(find "$1" -prune -mmin +1)" ] || rmdir "$1"
  sleep 1
done`;

/** Only the next holder of a remote lock waits for the round trip that releases it. */
const releasing = new Map<string, Promise<unknown>>();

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

interface Locking {
  signal?: AbortSignal;
  /** A file to read under the lock and give to the action, which costs no round trip of its own. */
  read?: string;
}

/** Like `withLock`, for a path on that shell's machine. */
export async function exclusively<T>(
  shell: Shell,
  path: string,
  action: (content?: Buffer) => Promise<T>,
  { signal, read = '' }: Locking = {},
): Promise<T> {
  if (shell.local) return withLock(path, async () => action(read ? await shell.readFile(read) : undefined), signal);
  const folder = `${path}.lock`;
  await releasing.get(folder);
  // A try is never cut short, since it may have taken the lock.
  const tryToTake = async () => succeeded(await shell.run(['sh', '-c', ACQUIRE, 'sh', folder, read])).stdout;
  let answer: Buffer;
  while (!(answer = await tryToTake()).length) signal?.throwIfAborted();
  const refresh = setInterval(() => inBackground('Refreshing a lock', shell.run(['touch', '-c', folder])), REFRESH_MS);
  try {
    return await action(answer.toString('latin1', 0, 1) === '+' ? answer.subarray(1) : undefined);
  } finally {
    clearInterval(refresh);
    const released = shell.remove(folder).catch((error: unknown) => log.warn(`Could not release ${path}`, error));
    releasing.set(
      folder,
      released.finally(() => releasing.delete(folder)),
    );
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
