import { withLock } from '../common/lock';
import { inBackground } from '../common/log';
import type { Shell } from '../common/shell';
import { ask, portable, sh } from './git';

const REFRESH_MS = 3000;

/** The same folder that `withLock` makes, so a runner on that machine and a window elsewhere exclude each other. */
const ACQUIRE = sh`
(umask 077; mkdir -p "$(dirname "$LOCK")")
for attempt in 1 2 3 4 5; do
  if mkdir "$LOCK" 2>/dev/null; then echo held; exit; fi
  [ -z "$(find "$LOCK" -prune -mmin +1)" ] || rmdir "$LOCK"
  sleep 1
done`;

/** Runs `action` while nobody else holds `path` on that shell's machine. Not re-entrant. */
export async function exclusively<T>(shell: Shell, path: string, action: () => Promise<T>): Promise<T> {
  if (shell.local) return withLock(path, action);
  const options = { vars: { LOCK: portable(shell, `${path}.lock`) } };
  while ((await ask(shell, ACQUIRE, options))[0] !== 'held');
  const refresh = setInterval(
    () => inBackground('Refreshing a lock', ask(shell, 'touch -c "$LOCK"', options)),
    REFRESH_MS,
  );
  try {
    return await action();
  } finally {
    clearInterval(refresh);
    await shell.remove(`${path}.lock`);
  }
}
