import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import { Emitter } from '../common/events';
import { Lifetime, type Disposable } from '../common/lifetime';
import type { Backend } from './backend';

/** The backend on this machine. */
export interface LocalBackend extends Backend, Disposable {
  /** Answers with nothing running. */
  hasEnabledAutomations(): Promise<boolean>;
}

/** Every backend that this window knows. */
export class Backends<Local extends LocalBackend = LocalBackend> implements Disposable {
  /** Resolves once the saved backends are listed. It waits for no server. */
  readonly loaded: Promise<void> = Promise.resolve();
  private readonly changed = new Emitter<Backend>();
  /** One was added or removed, or changed state. */
  readonly onDidChange = this.changed.event;
  private readonly known = new Set<Backend>();

  /** The id of `managed` is `local`. */
  constructor(readonly managed: Local) {
    this.add(managed);
  }

  all(): Backend[] {
    return [...this.known];
  }

  /** By id or name; the managed one by default. Throws when there is none. */
  get(idOrName?: string): Backend {
    if (!idOrName) return this.managed;
    const all = this.all();
    const backend = all.find(({ id }) => id === idOrName) ?? all.find(({ name }) => isSameName(name, idOrName));
    if (backend) return backend;
    const names = all.map(({ name }) => name).join(', ');
    throw new CanvasError('no-backend', l10n.t('There is no backend “{0}”. These exist: {1}.', idOrName, names));
  }

  add(backend: Backend): Disposable {
    this.known.add(backend);
    const subscription = backend.onDidChange(() => this.changed.fire(backend));
    this.changed.fire(backend);
    return new Lifetime({ dispose: () => this.known.delete(backend) && this.changed.fire(backend) }, subscription);
  }

  async attach(_backend: { name: string; url: string; key: string }): Promise<void> {
    throw new CanvasError('no-backend', l10n.t('Other backends cannot be attached here.'));
  }

  dispose(): void {
    this.managed.dispose();
  }
}

function isSameName(one: string, other: string): boolean {
  return one.trim().localeCompare(other.trim(), undefined, { sensitivity: 'accent' }) === 0;
}
