import { setTimeout as sleep } from 'node:timers/promises';
import { coalesce } from '../common/coalesce';
import { log } from '../common/log';
import { isActive } from '../protocol/stages';
import type { Conversation } from './conversation';
import type { Listing } from './listing';

/** Reading a log keeps this process or the server busy, so between two both are left alone this many times as long. */
const REST = { idle: 1, working: 10 };

interface Backlog {
  listings(): Iterable<Listing>;
  isReachable(listing: Listing): boolean;
  open(id: string): Conversation;
}

/** Brings into the library the events of conversations that nobody has open, the newest first. */
export class Indexer {
  private readonly stopping = new AbortController();
  /** By id, the `updatedAt` at which reading failed, so that it is tried again only after a change. */
  private readonly failed = new Map<string, number>();

  constructor(private readonly backlog: Backlog) {}

  /** Resolves once nothing that can be read is left. */
  readonly wake = coalesce('Indexing', async () => {
    for (let next = this.next(); next && !this.stopping.signal.aborted; next = this.next()) {
      const began = performance.now();
      await this.index(next);
      const working = [...this.backlog.listings()].some(({ summary }) => summary.status === 'working');
      await sleep((performance.now() - began) * (working ? REST.working : REST.idle), undefined, { ref: false });
    }
  });

  dispose(): void {
    this.stopping.abort();
  }

  private next(): Listing | undefined {
    let newest: Listing | undefined;
    for (const listing of this.backlog.listings()) {
      const { id, updatedAt, status } = listing.summary;
      // Active ones are followed anyway.
      if (listing.indexedAt === updatedAt || isActive(status) || this.failed.get(id) === updatedAt) continue;
      if (updatedAt > (newest?.summary.updatedAt ?? 0) && this.backlog.isReachable(listing)) newest = listing;
    }
    return newest;
  }

  private async index({ summary: { id, updatedAt } }: Listing): Promise<void> {
    try {
      const { session, backend } = this.backlog.open(id);
      await session.withFeed(
        async (feed) => {
          await feed.sync(backend.server!);
          await feed.save();
        },
        { passive: true },
      );
      session.adopt({ ...session.listing, indexedAt: updatedAt });
    } catch (error) {
      this.failed.set(id, updatedAt);
      log.debug(`Could not index ${id}`, error);
    }
  }
}
