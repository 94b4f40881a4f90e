import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runPath } from '../../support/scratch';

export interface Figure {
  path: string;
  ours: number;
  peer?: number;
  /** The ratio of `peer` to `ours` to reach. */
  target?: number;
  /** What `ours` should stay under. */
  limit?: number;
  /** What `peer` is, where it is not Agent Canvas. */
  against?: string;
  unit?: 'ms' | 'MB' | 'requests';
}

/** Adds a line to `bench-results.json` at once, so that a later failure loses nothing. */
export function record({ path, ours, peer, target, unit = 'ms', ...more }: Figure): void {
  assert.ok(Number.isFinite(ours) && Number.isFinite(peer ?? 0), `${path} has no figure.`);
  const file = join(runPath('ROOT'), 'bench-results.json');
  const rounded = (value?: number) => (value === undefined ? null : Number(value.toFixed(2)));
  const line = { path, ours: rounded(ours), peer: rounded(peer), target: target ?? null, unit, ...more };
  writeFileSync(file, `${JSON.stringify([...JSON.parse(readFileSync(file, 'utf8')), line], undefined, 2)}\n`);
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Measures three times, or fewer once `budgetMs` is spent. */
export async function samples<T>(measure: (round: number) => Promise<T>, budgetMs = 20_000): Promise<T[]> {
  const taken: T[] = [];
  const deadline = Date.now() + budgetMs;
  while (taken.length < 3 && Date.now() < deadline) taken.push(await measure(taken.length));
  return taken;
}

export const typical = async (measure: (round: number) => Promise<number>, budgetMs?: number) =>
  median(await samples(measure, budgetMs));

/** The median of each field. */
export function medians<T extends Record<string, number>>(taken: T[]): T {
  return Object.fromEntries(Object.keys(taken[0]).map((name) => [name, median(taken.map((one) => one[name]))])) as T;
}

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Waits until the processors are mostly idle, so that a sample does not pay for the one before it. */
export async function calm(atMostMs = 3000): Promise<void> {
  const WINDOW_MS = 200;
  const busyMs = () => cpus().reduce((sum, { times }) => sum + times.user + times.sys + times.nice, 0);
  for (const deadline = Date.now() + atMostMs; Date.now() < deadline;) {
    const before = busyMs();
    await sleep(WINDOW_MS);
    if (busyMs() - before < WINDOW_MS / 3) return;
  }
}
