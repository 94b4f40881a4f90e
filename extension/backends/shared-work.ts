import type { Work } from '../common/work';

/** Work that runs once for all who ask meanwhile. Each sees its progress, and it is cancelled when the last one gives up. */
export class SharedWork<T> {
  private current?: { result: Promise<T>; waiting: Set<Work>; cancellation: AbortController };

  constructor(private readonly run: (work: Required<Work>) => Promise<T>) {}

  get isRunning(): boolean {
    return this.current !== undefined;
  }

  async join(work: Work = {}): Promise<T> {
    while (this.current?.cancellation.signal.aborted) await this.ended();
    work.signal?.throwIfAborted();
    const { result, waiting, cancellation } = (this.current ??= this.begin());
    const waiter = { ...work };
    const { promise: givenUp, reject } = Promise.withResolvers<never>();
    const giveUp = () => {
      waiting.delete(waiter);
      if (waiting.size === 0) cancellation.abort();
      reject(work.signal?.reason);
    };
    waiting.add(waiter);
    work.signal?.addEventListener('abort', giveUp);
    try {
      return await Promise.race([result, givenUp]);
    } finally {
      work.signal?.removeEventListener('abort', giveUp);
    }
  }

  cancel(): Promise<void> {
    this.current?.cancellation.abort();
    return this.ended();
  }

  async ended(): Promise<void> {
    await Promise.allSettled([this.current?.result]);
  }

  private begin() {
    const waiting = new Set<Work>();
    const cancellation = new AbortController();
    const report = (message: string) => waiting.forEach((waiter) => waiter.report?.(message));
    // Begins a tick later, so that a listener who asks again from inside the first report joins this run.
    const result = Promise.resolve()
      .then(() => this.run({ signal: cancellation.signal, report }))
      .finally(() => (this.current = undefined));
    return { result, waiting, cancellation };
  }
}
