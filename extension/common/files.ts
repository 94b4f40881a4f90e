import { watch } from 'node:fs';
import { access, mkdir } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import { log } from './log';

export const exist = (...paths: string[]) =>
  Promise.all(paths.map((path) => access(path))).then(
    () => true,
    () => false,
  );

/** The parts of the way from a folder to a path, unless that leads outside. Links are not followed. */
export function partsBelow(folder: string, path: string): string[] | undefined {
  const way = relative(folder, path);
  const parts = way.split(sep);
  return isAbsolute(way) || parts[0] === '..' ? undefined : parts;
}

/** Makes a private folder if need be, and names each file that changes in it until `signal` aborts. */
export async function watchFolder(folder: string, signal: AbortSignal, changed: (name: string) => unknown) {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if (signal.aborted) return;
  const watcher = watch(folder, { persistent: false, signal }, (_, name) => name && changed(name));
  watcher.on('error', (error) => log.warn(`Lost sight of ${folder}`, error));
}
