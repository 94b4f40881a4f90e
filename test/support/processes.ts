import { spawnSync } from 'node:child_process';

/** A zombie has ended, though signal 0 still finds it until something reaps it. */
export function isAlive(pid: number): boolean {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}
