import { readdirSync, readFileSync } from 'node:fs';

function about(pid: string | number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return ''; // It has ended.
  }
}

const pids = () => readdirSync('/proc').filter((name) => /^\d+$/.test(name));

/** The process whose command line holds `text`. */
export const processWith = (text: string) => Number(pids().find((pid) => about(pid, 'cmdline').includes(text)));

/** The memory of a process and all its descendants, in MB. Pages that processes share are divided among them (PSS). */
export function memoryOf(root: number): number {
  const children = Map.groupBy(pids(), (pid) => Number(/^PPid:\s+(\d+)/m.exec(about(pid, 'status'))?.[1]));
  const total = (pid: number): number =>
    (children.get(pid) ?? []).reduce(
      (sum, child) => sum + total(Number(child)),
      Number(/^Pss:\s+(\d+)/m.exec(about(pid, 'smaps_rollup'))?.[1] ?? 0),
    );
  return total(root) / 1024;
}
