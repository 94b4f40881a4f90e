import type { ConversationInfo, ConversationSortOrder } from '@openhands/typescript-client';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Backend, Server } from '../backends/backend';
import { coalesce } from '../common/coalesce';
import { Lifetime } from '../common/lifetime';
import type { Summary } from '../protocol/conversation';

const FIRST_PAGE = 10;
/** The most that the server gives in one page. */
const PAGE = 100;
/** A running conversation reports several changes a second, and its socket already tells what they are. */
const REST_MS = 150;

export interface Shelf {
  /** The conversations of this backend that are known now. */
  known(): Summary[];
  get(id: string): Summary | undefined;
  put(info: ConversationInfo): void;
  remove(id: string): void;
}

/** Keeps the list of one backend's conversations equal to the server's, at a cost that follows what changed. */
export class Catalog extends Lifetime {
  private server?: Server;
  private listening = new Lifetime();
  private readonly changed = new Set<string>();
  private current: Promise<void> = Promise.resolve();

  constructor(
    private readonly backend: Backend,
    private readonly shelf: Shelf,
  ) {
    super();
    this.add(backend.onDidChange(() => this.listen()));
    this.add({ dispose: () => this.listening.dispose() });
    this.listen();
  }

  /** Resolves once the list has all that the server has, though the news of the latest may still be on its way. */
  async catchUp(): Promise<void> {
    await this.current;
    const total = await this.server?.client.conversations.countConversations().catch(() => undefined);
    if (total !== undefined && total !== this.shelf.known().length) await this.scan();
  }

  private refresh(): void {
    this.current = this.scan();
  }

  private listen(): void {
    const { server } = this.backend;
    if (server === this.server) return;
    this.server = server;
    this.listening.dispose();
    if (!server) return;
    const onChange = (id?: string) => {
      if (!id) return this.refresh();
      this.changed.add(id);
      void this.fetchChanged();
    };
    this.listening = new Lifetime(server.onDidChangeConversations(onChange));
    this.refresh();
  }

  private readonly fetchChanged = coalesce('Reading changed conversations', async () => {
    const ids = [...this.changed];
    this.changed.clear();
    await this.fetch(ids);
    await sleep(REST_MS);
  });

  /** Only the server's word on a conversation by its id removes it. */
  private async fetch(ids: string[]): Promise<void> {
    for (let start = 0; start < ids.length && this.server; start += PAGE / 2) {
      const batch = ids.slice(start, start + PAGE / 2);
      const known = new Set(batch.filter((id) => this.shelf.get(id)));
      const infos = await this.server.client.conversations.getConversations(batch);
      for (const [index, id] of batch.entries()) {
        const info = infos[index];
        // One that was deleted here while the server answered stays deleted.
        if (info && (!known.has(id) || this.shelf.get(id))) this.shelf.put(info);
        else if (known.has(id)) this.shelf.remove(id);
      }
    }
  }

  /** Reads the newest first, and stops at the first unchanged one unless the counts show that some have gone. */
  private readonly scan = coalesce('Listing conversations', async () => {
    const conversations = this.server?.client.conversations;
    if (!conversations) return;
    const unseen = new Map(this.shelf.known().map((summary) => [summary.id, summary]));
    const total = await conversations.countConversations();
    let page: string | undefined;
    do {
      const sort_order = 'UPDATED_AT_DESC' as ConversationSortOrder;
      const found = await conversations.searchConversations({
        sort_order,
        page_id: page,
        limit: page ? PAGE : FIRST_PAGE,
      });
      const last = found.items.at(-1);
      const unchanged = last && unseen.get(last.id)?.updatedAt === Date.parse(last.updated_at!);
      for (const info of found.items) {
        unseen.delete(info.id);
        this.shelf.put(info);
      }
      page = found.next_page_id ?? undefined;
      if (unchanged && this.shelf.known().length === total) {
        // A crash changes a status without changing the time.
        return this.fetch([...unseen.values()].filter(({ status }) => status === 'working').map(({ id }) => id));
      }
    } while (page);
    // A server that lists nothing may have started on the wrong folder, which is no reason to forget everything.
    if (total > 0 || unseen.size === 1) await this.fetch([...unseen.keys()]);
  });
}
