const FIRST_MS = 250;

/** How long to wait after so many failures in a row. */
export function backoff(failures: number, longestMs = 10_000): number {
  return Math.min(FIRST_MS * 2 ** failures, longestMs);
}
