import { setTimeout as sleep } from 'node:timers/promises';

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

/** Polls until `probe` gives something truthy, and returns that. A probe that throws is tried again. */
export async function until<T>(
  probe: () => T | PromiseLike<T>,
  what = String(probe),
  timeoutMs = 60_000,
): Promise<Truthy<T>> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  for (let pauseMs = 5; Date.now() < deadline; pauseMs = Math.min(pauseMs * 2, 100)) {
    try {
      const value = await probe();
      if (value) return value as Truthy<T>;
    } catch (error) {
      cause = error;
    }
    await sleep(pauseMs);
  }
  throw new Error(`Gave up after ${timeoutMs} ms waiting for ${what}`, { cause });
}
