import { join } from 'node:path';
import * as v from 'valibot';
import { coalesce } from '../../common/coalesce';
import { CanvasError, hasCode } from '../../common/errors';
import { Emitter } from '../../common/events';
import { watchFolder } from '../../common/files';
import { randomId } from '../../common/keys';
import type { Disposable } from '../../common/lifetime';
import { inBackground, log } from '../../common/log';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import type { Vault } from '../../common/vault';
import type { Work } from '../../common/work';
import type { Backend } from '../backend';
import { Listed, type Registry } from '../listed';
import { cleanKey, cleanName } from './input';
import { RemoteBackend, type RemoteOptions, type RemoteRecord } from './remote-backend';
import { Route, wayOf } from './routes';

const FILE = 'backends.json';
const FORMAT = {
  version: 1,
  schema: v.array(v.object({ id: v.string(), name: v.string(), route: Route, revision: v.string() })),
};

export interface SavedOptions extends Omit<RemoteOptions, 'key'> {
  shell: Shell;
  vault: Vault;
}

export interface Draft {
  /** Of the backend to change. */
  id?: string;
  name: string;
  route: Route;
  key: string;
}

const keyName = (id: string) => `backends.key.${id}`;

/** The backends that the user has added: listed in a file that all windows watch, with their keys in the vault. */
export class SavedBackends implements Disposable {
  readonly loaded: Promise<void>;
  private readonly unreadable = new Emitter<unknown>();
  /** The file is damaged or too new. It is left as it is. */
  readonly onUnreadable = this.unreadable.event;
  private readonly file: StoredFile<RemoteRecord[]>;
  private readonly listed: Listed<RemoteBackend>;
  private readonly ending = new AbortController();
  private readonly reload = coalesce('Reading the backends', () =>
    this.file
      .read()
      .then((records = []) => this.apply(records))
      .catch((error: unknown) => this.unreadable.fire(error)),
  );

  constructor(
    private readonly options: SavedOptions,
    private readonly registry: Registry,
  ) {
    this.file = new StoredFile(options.shell, join(options.shell.home, FILE), FORMAT);
    this.listed = new Listed(registry);
    this.loaded = watchFolder(options.shell.home, this.ending.signal, (name) => name === FILE && this.reload())
      .catch((error: unknown) => log.warn('Backends that other windows add will not appear', error))
      .then(() => this.reload());
  }

  keyOf(id: string): PromiseLike<string | undefined> {
    return this.options.vault.get(keyName(id));
  }

  cleanName(name: string, id?: string): string {
    const others = this.registry.all().filter((backend) => backend.id !== id);
    return cleanName(
      name,
      others.flatMap((backend) => [backend.name, backend.id]),
    );
  }

  /** Saves nothing unless the server answers and takes the key. */
  async save(draft: Draft, work?: Work): Promise<Backend> {
    await this.loaded;
    const id = draft.id ?? randomId(6);
    const key = cleanKey(draft.key);
    const record = { id, name: this.cleanName(draft.name, id), route: wayOf(draft.route).route, revision: randomId(6) };
    await this.tryOut(record, key, work);
    await this.file.update(async (records = []) => {
      cleanName(
        record.name,
        records.flatMap((other) => (other.id === id ? [] : other.name)),
      );
      await this.options.vault.store(keyName(id), key);
      const position = records.findIndex((other) => other.id === id);
      return position < 0 ? [...records, record] : records.with(position, record);
    });
    await this.reload();
    const backend = this.listed.get(id);
    if (!backend) throw new DOMException('The backend was removed.', 'AbortError');
    await backend.connect(work);
    return backend;
  }

  /** Forgets it here. The server and its conversations stay as they are. */
  async remove(id: string): Promise<void> {
    await this.file.update((records = []) => records.filter((record) => record.id !== id));
    await this.options.vault.delete(keyName(id));
    await this.reload();
  }

  dispose(): void {
    this.ending.abort();
    this.listed.dispose();
  }

  private async tryOut(record: RemoteRecord, key: string, work?: Work): Promise<void> {
    const candidate = new RemoteBackend(record, { ...this.options, key: async () => key });
    try {
      await candidate.connect(work);
    } catch (error) {
      // Its fix would update the key of a backend that is not saved.
      throw hasCode(error, 'key-refused') ? new CanvasError('key-refused', (error as Error).message) : error;
    } finally {
      candidate.dispose();
    }
  }

  private apply(records: RemoteRecord[]): void {
    if (this.ending.signal.aborted) return;
    this.listed.remove((id) => !records.some((record) => record.id === id));
    for (const record of records) {
      const known = this.listed.get(record.id);
      if (known?.record.revision === record.revision) continue;
      inBackground(`Connecting to ${record.name}`, known ? known.reconnect(record) : this.list(record).connect());
    }
  }

  private list(record: RemoteRecord): RemoteBackend {
    const backend = new RemoteBackend(record, { ...this.options, key: () => this.keyOf(record.id) });
    return this.listed.add(record.id, backend);
  }
}
