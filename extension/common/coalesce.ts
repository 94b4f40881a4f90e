import { log } from './log';

/**
 * Turns a job into a trigger that can be pulled at any rate. Runs never overlap, and every pull is followed by a run
 * that began after it. The promise never rejects: a failure is logged.
 */
export function coalesce(what: string, job: () => Promise<unknown>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= running =
      running.then(async () => {
        next = undefined;
        await job().catch((error: unknown) => log.warn(`${what} failed`, error));
      }));
}
