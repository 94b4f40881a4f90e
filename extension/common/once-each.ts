/** Does each piece of work once for an owner, such as a server, until its version changes. A failure is not remembered. */
export class OnceEach<T> {
  private readonly done = new WeakMap<object, Map<string, { version?: string; result: Promise<T> }>>();

  get(owner: object, { key, version }: { key: string; version?: string }, work: () => Promise<T>): Promise<T> {
    const entries = this.done.get(owner) ?? new Map<string, { version?: string; result: Promise<T> }>();
    this.done.set(owner, entries);
    const known = entries.get(key);
    if (known && known.version === version) return known.result;
    const result = work();
    entries.set(key, { version, result });
    result.catch(() => entries.delete(key));
    return result;
  }
}
