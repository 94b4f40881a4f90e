import type { Disposable } from './lifetime';
import { log } from './log';

/** The shape of the editor's own events, for code that does not import the editor. */
export type Event<T = void> = (listener: (value: T) => unknown) => Disposable;

export class Emitter<T = void> {
  private readonly listeners = new Set<{ listener: (value: T) => unknown }>();

  readonly event: Event<T> = (listener) => {
    const entry = { listener };
    this.listeners.add(entry);
    return { dispose: () => this.listeners.delete(entry) };
  };

  fire(value: T): void {
    for (const { listener } of this.listeners) {
      try {
        listener(value);
      } catch (error) {
        log.error('A listener failed', error);
      }
    }
  }
}

/** Resolves as soon as `isMet` holds, looking now and at every event. */
export function until(event: Event<unknown>, isMet: () => boolean): Promise<void> {
  if (isMet()) return Promise.resolve();
  return new Promise((resolve) => {
    const subscription = event(() => {
      if (!isMet()) return;
      subscription.dispose();
      resolve();
    });
  });
}
