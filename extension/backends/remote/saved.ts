import { watch, type FSWatcher } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { CanvasError, hasCode } from '../../common/errors';
import { Emitter } from '../../common/events';
import { randomId } from '../../common/keys';
import type { Disposable } from '../../common/lifetime';
import { inBackground, log } from '../../common/log';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import type { Vault } from '../../common/vault';
import type { Work } from '../../common/work';
import type { Backend } from '../backend';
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

interface Registry {
  all(): Backend[];
  add(backend: Backend): Disposable;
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
  private readonly entries = new Map<string, { backend: RemoteBackend; listing: Disposable }>();
  private reading = Promise.resolve();
  private watcher?: FSWatcher;
  private isDisposed = false;

  constructor(
    private readonly options: SavedOptions,
    private readonly registry: Registry,
  ) {
    this.file = new StoredFile(options.shell, join(options.shell.home, FILE), FORMAT);
    this.loaded = this.watch()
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
    const backend = this.entries.get(id)?.backend;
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
    this.isDisposed = true;
    this.watcher?.close();
    for (const { backend } of this.entries.values()) backend.dispose();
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

  private async watch(): Promise<void> {
    const { home } = this.options.shell;
    await mkdir(home, { recursive: true, mode: 0o700 });
    if (this.isDisposed) return;
    this.watcher = watch(home, { persistent: false }, (_, name) => void (name === FILE && this.reload()));
    this.watcher.on('error', () => this.watcher?.close());
  }

  private reload(): Promise<void> {
    this.reading = this.reading
      .then(async () => this.apply((await this.file.read()) ?? []))
      .catch((error: unknown) => this.unreadable.fire(error));
    return this.reading;
  }

  private apply(records: RemoteRecord[]): void {
    if (this.isDisposed) return;
    for (const [id, { backend, listing }] of this.entries) {
      if (records.some((record) => record.id === id)) continue;
      this.entries.delete(id);
      listing.dispose();
      backend.dispose();
    }
    for (const record of records) {
      const known = this.entries.get(record.id)?.backend;
      if (known?.record.revision === record.revision) continue;
      inBackground(`Connecting to ${record.name}`, known ? known.reconnect(record) : this.list(record).connect());
    }
  }

  private list(record: RemoteRecord): RemoteBackend {
    const backend = new RemoteBackend(record, { ...this.options, key: () => this.keyOf(record.id) });
    this.entries.set(record.id, { backend, listing: this.registry.add(backend) });
    return backend;
  }
}
