import type { Disposable } from '../common/lifetime';
import type { Backend } from './backend';

/** The window's list of backends. */
export interface Registry {
  all(): Backend[];
  add(backend: Backend): Disposable;
}

/** The backends of one kind, each of which is in the registry for as long as it is here. */
export class Listed<B extends Backend & Disposable> implements Disposable {
  private readonly entries = new Map<string, { backend: B; listing: Disposable }>();

  constructor(private readonly registry: Pick<Registry, 'add'>) {}

  get(id: string): B | undefined {
    return this.entries.get(id)?.backend;
  }

  all(): B[] {
    return Array.from(this.entries.values(), ({ backend }) => backend);
  }

  add(id: string, backend: B): B {
    this.entries.set(id, { backend, listing: this.registry.add(backend) });
    return backend;
  }

  remove(isGone: (id: string) => boolean): void {
    for (const [id, { backend, listing }] of this.entries) {
      if (!isGone(id)) continue;
      this.entries.delete(id);
      listing.dispose();
      backend.dispose();
    }
  }

  /** They stay in the registry, which ends too. */
  dispose(): void {
    for (const backend of this.all()) backend.dispose();
  }
}
