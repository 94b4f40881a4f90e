import type { Event } from '../common/events';
import type { Disposable } from '../common/lifetime';
import type { Backend } from './backend';

/** Every backend that this window knows. */
export declare class Backends {
  /** Its id is `local`. */
  readonly managed: Backend;
  /** Resolves once the saved backends are listed. It waits for no server. */
  readonly loaded: Promise<void>;
  /** One was added or removed, or changed state. */
  readonly onDidChange: Event<Backend>;
  all(): Backend[];
  /** By id or name; the managed one by default. Throws when there is none. */
  get(idOrName?: string): Backend;
  add(backend: Backend): Disposable;
  attach(backend: { name: string; url: string; key: string }): Promise<void>;
}
