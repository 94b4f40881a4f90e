import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** Set for an adapter and inherited by all that it starts. */
export const TREE_VARIABLE = 'AGENT_CANVAS_GATE';

/**
 * Everything that a program started, itself included. Agents give their commands process groups of their own, so
 * signalling the program's group is not enough. A negative id names a group.
 */
export function processTree(pid: number, mark: string): number[] {
  if (process.platform === 'win32') return [pid];
  return [-pid, ...(process.platform === 'linux' ? marked(mark) : descendants(pid))];
}

export function signalAll(ids: number[], signal: NodeJS.Signals): void {
  for (const id of ids) {
    try {
      if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(id), '/t', '/f'], { windowsHide: true });
      else process.kill(id, signal);
    } catch {
      // It has ended by itself.
    }
  }
}

/** Finds even a process whose parent has gone. */
function marked(mark: string): number[] {
  const carriesMark = (pid: number) => {
    try {
      return readFileSync(`/proc/${pid}/environ`).includes(`${TREE_VARIABLE}=${mark}`);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').map(Number).filter(Number.isInteger).filter(carriesMark);
}

function descendants(root: number): number[] {
  const table = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  const rows = [...table.matchAll(/(\d+) +(\d+)/g)].map((row) => ({ pid: Number(row[1]), parent: Number(row[2]) }));
  const below = (pid: number): number[] => [
    pid,
    ...rows.filter(({ parent }) => parent === pid).flatMap((row) => below(row.pid)),
  ];
  return below(root);
}
