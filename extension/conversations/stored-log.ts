import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Backend, ServerEvent } from '../backends/backend';
import { layoutOf } from '../backends/managed/layout';
import { log } from '../common/log';

const folderOf = async (managed: Backend) => join(layoutOf((await managed.shell()).home).server, 'conversations');

/**
 * A conversation's events, as the managed server keeps them on this machine: a numbered file for each. Asking the
 * server instead makes it load the whole conversation, and keep it in memory for twenty minutes.
 */
export class StoredLog {
  private constructor(private readonly files: string[]) {}

  /** Gives nothing where the files are elsewhere, or are not as expected. The server has the answer then. */
  static async of(backend: Backend, id: string): Promise<StoredLog | undefined> {
    if (backend.kind !== 'managed') return undefined;
    const folder = join(await folderOf(backend), id.replaceAll('-', ''), 'events');
    const names = (await readdir(folder).catch(() => [])).filter((name) => /^event-\d+-.+\.json$/.test(name));
    const files: string[] = [];
    for (const name of names) files[parseInt(name.slice('event-'.length))] = `${folder}/${name}`;
    return files.length > 0 && files.length === names.length ? new StoredLog(files) : undefined;
  }

  static async anyIn(managed: Backend): Promise<boolean> {
    return (await readdir(await folderOf(managed)).catch(() => [])).some((name) => /^[\da-f]{32}$/.test(name));
  }

  get length(): number {
    return this.files.length;
  }

  /** Takes positions as `Array.slice` does. Gives nothing if a file cannot be read, as when it is half written. */
  async slice(start: number, end?: number): Promise<ServerEvent[] | undefined> {
    const read = async (file: string) => JSON.parse(await readFile(file, 'utf8')) as ServerEvent;
    try {
      return await Promise.all(this.files.slice(start, end).map(read));
    } catch (error) {
      log.debug('Could not read a stored event', error);
      return undefined;
    }
  }
}
