import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import { Emitter } from '../common/events';
import { Lifetime, type Disposable } from '../common/lifetime';
import { sameName } from '../common/names';
import type { Backend } from './backend';
import { Cloud } from './cloud/cloud';
import { Containers, type ContainersOptions } from './containers/containers';
import { SavedBackends, type SavedOptions } from './remote/saved';

/** The backend on this machine. */
export interface LocalBackend extends Backend, Disposable {
  /** Answers with nothing running. */
  hasEnabledAutomations(): Promise<boolean>;
}

/** Every backend that this window knows. */
export class Backends<Local extends LocalBackend = LocalBackend> implements Disposable {
  /** Resolves once the saved backends are listed. It waits for no server. */
  readonly loaded: Promise<void>;
  /** The backends that the user has added. A companion has none. */
  readonly saved?: SavedBackends;
  readonly containers: Containers;
  /** Needs a vault, as `saved` does. */
  readonly cloud?: Cloud;
  private readonly changed = new Emitter<Backend>();
  /** One was added or removed, or changed state. */
  readonly onDidChange = this.changed.event;
  private readonly known = new Set<Backend>();

  /** The id of `managed` is `local`. */
  constructor(
    readonly managed: Local,
    machine: ContainersOptions,
    saving?: SavedOptions,
  ) {
    this.add(managed);
    this.saved = saving && new SavedBackends(saving, this);
    this.containers = new Containers(machine, this);
    this.cloud = saving && new Cloud(saving, this);
    this.loaded = Promise.all([this.saved?.loaded, this.containers.loaded, this.cloud?.loaded]).then(() => {});
  }

  all(): Backend[] {
    return [...this.known];
  }

  /** By id or name; the managed one by default. Throws when there is none. */
  get(idOrName?: string): Backend {
    if (!idOrName) return this.managed;
    const all = this.all();
    const backend = all.find(({ id }) => id === idOrName) ?? all.find(({ name }) => sameName(name, idOrName));
    if (backend) return backend;
    const names = all
      .filter(({ conversations }) => !conversations)
      .map(({ name }) => name)
      .join(', ');
    throw new CanvasError('no-backend', l10n.t('There is no backend “{0}”. These exist: {1}.', idOrName, names));
  }

  add(backend: Backend): Disposable {
    this.known.add(backend);
    const subscription = backend.onDidChange(() => this.changed.fire(backend));
    this.changed.fire(backend);
    return new Lifetime({ dispose: () => this.known.delete(backend) && this.changed.fire(backend) }, subscription);
  }

  /** Saves a server once it has taken the key. Under a name that is already attached, it replaces that one. */
  async attach({ name, url, key }: { name: string; url: string; key: string }): Promise<void> {
    if (!this.saved) throw new CanvasError('no-vault', l10n.t('There is no secret storage here to keep a key in.'));
    await this.loaded;
    const id = this.all().find((other) => other.kind === 'attached' && sameName(other.name, name))?.id;
    await this.saved.save({ id, name, route: { kind: 'attached', url }, key });
  }

  dispose(): void {
    this.cloud?.dispose();
    this.containers.dispose();
    this.saved?.dispose();
    this.managed.dispose();
  }
}
