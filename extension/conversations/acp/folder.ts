import { StoredFile } from '../../common/stored';
import type { GateFile } from '../../protocol/gate';
import type { DriverTarget } from '../driver';

/** Where a conversation's gate keeps its files, on the backend's machine. */
export function gateFolder({ server: { shell }, id }: DriverTarget): string {
  return shell.path.join(shell.home, 'gate', encodeURIComponent(id));
}

export function storedIn<T>(target: DriverTarget, file: GateFile<T>): StoredFile<T> {
  const { shell } = target.server;
  return new StoredFile(shell, shell.path.join(gateFolder(target), file.name), file);
}
