import type { Server } from '../../backends/backend';

/** Does each piece of work once for a server, until its version changes. A failure is not remembered. */
export class PerServer<T> {
  private readonly done = new WeakMap<Server, Map<string, { version: string; result: Promise<T> }>>();

  once(server: Server, key: string, version: string, work: () => Promise<T>): Promise<T> {
    const entries = this.done.get(server) ?? new Map<string, { version: string; result: Promise<T> }>();
    this.done.set(server, entries);
    const known = entries.get(key);
    if (known?.version === version) return known.result;
    const result = work();
    entries.set(key, { version, result });
    result.catch(() => entries.delete(key));
    return result;
  }
}
