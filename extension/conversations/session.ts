import type { ConversationInfo } from '@openhands/typescript-client';
import type { Agents } from '../agents/agents';
import type { Backend, Server } from '../backends/backend';
import type { Backends } from '../backends/backends';
import type { Checkout } from '../checkouts/checkout';
import type { Checkouts } from '../checkouts/checkouts';
import { Emitter } from '../common/events';
import { Lifetime, type Disposable } from '../common/lifetime';
import { withLock } from '../common/lock';
import { inBackground } from '../common/log';
import type { Shell } from '../common/shell';
import type { Customization } from '../customization/customization';
import type { Summary } from '../protocol/conversation';
import { acpDriver } from './acp/driver';
import type { Driver } from './driver';
import { closed, Feed } from './feed';
import type { Library } from './library/library';
import { toListing, type Listing } from './listing';
import { openHandsDriver } from './openhands/driver';
import { Outbox } from './outbox';
import { Reader } from './reader';
import type { FoldState, RowChange } from './rows/transcript';
import { directoryInside, vouched } from './sandbox';
import { writeTags, type Tags } from './tags';

/** A feed stays open this long after its last use, since the next usually follows. */
const LINGER_MS = 15_000;

export interface Surroundings {
  /** This machine, whatever the backend. */
  shell: Shell;
  backends: Backends;
  agents: Agents;
  checkouts: Checkouts;
  customization: Customization;
  library?: Library;
  /** Queued messages are left to a window, which can save its editors first and lend its models. */
  sendsNothing?: boolean;
  /** Whether another conversation that is not archived works in the same checkout. */
  sharesCheckout?: (summary: Summary) => boolean;
}

/** What a step that changes a conversation works with. Its `state` is up to date with the server. */
export interface Step {
  server: Server;
  feed: Feed;
  driver: Driver;
  readonly state: FoldState;
}

/** This process's access to one conversation: its listing, its feed while anyone needs it, and the lock on changing it. */
export class Session implements Disposable {
  private readonly changes = new Emitter();
  readonly onDidChange = this.changes.event;
  private readonly rowChanges = new Emitter<RowChange>();
  readonly onDidChangeRows = this.rowChanges.event;
  readonly id: string;
  readonly outbox: Outbox;
  private open?: { feed: Feed; lifetime: Lifetime };
  disposed = false;
  private holders = 0;
  private closing?: NodeJS.Timeout;
  private tagging: Promise<unknown> = Promise.resolve();

  constructor(
    public listing: Listing,
    readonly around: Surroundings,
  ) {
    this.id = listing.summary.id;
    this.outbox = new Outbox(around.shell, this.id);
    this.outbox.onDidChange(() => this.changes.fire());
  }

  get backend(): Backend {
    return this.around.backends.get(this.listing.summary.backend);
  }

  get feed(): Feed | undefined {
    return this.open?.feed;
  }

  get rules() {
    return { acp: this.listing.summary.agentKind === 'acp', dropped: this.listing.dropped };
  }

  /** Takes in a newer account of the conversation. */
  adopt(listing: Listing): void {
    const rewound = String(listing.dropped) !== String(this.listing.dropped);
    this.listing = listing;
    if (rewound) this.feed?.restart(this.rules);
    this.changes.fire();
  }

  /** A `passive` holder wants only what has happened so far, and a feed that is opened for it does not linger. */
  hold({ passive = false } = {}): { feed: Feed } & Disposable {
    if (this.disposed) throw closed();
    clearTimeout(this.closing);
    const lingerMs = passive && !this.open ? 0 : LINGER_MS;
    this.open ??= this.openFeed();
    if (!passive) this.open.feed.connect();
    this.holders++;
    const release = new Lifetime({
      dispose: () => {
        if (--this.holders === 0) this.closing = setTimeout(() => this.closeFeed(), lingerMs).unref();
      },
    });
    return { feed: this.open.feed, dispose: () => release.dispose() };
  }

  async withFeed<T>(use: (feed: Feed) => Promise<T>, options?: { passive: boolean }): Promise<T> {
    const held = this.hold(options);
    try {
      return await use(held.feed);
    } finally {
      held.dispose();
    }
  }

  read<T>(use: (reader: Reader) => Promise<T>): Promise<T> {
    return this.withFeed((feed) => use(new Reader(this.id, feed, this.around.library)));
  }

  /**
   * Runs a step that no other window may interleave with. The step returns only once its effect shows in the log,
   * so that whoever is next decides on what it did.
   */
  exclusively<T>(run: (step: Step) => Promise<T>): Promise<T> {
    const { shell } = this.around;
    return this.withFeed(async (feed) => {
      const server = await this.backend.connect();
      return withLock(shell.path.join(shell.home, 'locks', encodeURIComponent(this.id)), async () => {
        await Promise.all([this.reread(server), this.outbox.read(), feed.sync(server)]);
        // It folds afresh if another window has rewound.
        if (!feed.live) await feed.sync(server);
        return run(this.stepOn(server, feed));
      });
    });
  }

  /** For the one step that must not wait for the lock: stopping. */
  stepOn(server: Server, feed: Feed): Step {
    const state = () => feed.transcript.state;
    const target = { server, id: this.id };
    const { agentKind } = this.listing.summary;
    const directory = directoryInside(this.backend, this.listing.summary);
    return {
      server,
      feed,
      driver: agentKind === 'acp' ? acpDriver(target) : openHandsDriver(target, { directory, state }),
      get state() {
        return state();
      },
    };
  }

  async checkout(): Promise<Checkout | undefined> {
    const { checkout } = this.listing.summary;
    return checkout ? this.around.checkouts.open(await this.backend.shell(), checkout) : undefined;
  }

  /** The checkout's name for the turn that a message began. */
  turnKey(ordinal: number): string {
    return `${this.id}:${ordinal}`;
  }

  /** The server replaces the whole map, so changes go one at a time, each on top of the latest. */
  tag(change: Tags): Promise<void> {
    const tagged = this.tagging.then(async () => {
      const { conversations } = (await this.backend.connect()).client;
      const { tags } = await conversations.getConversation(this.id);
      this.take(await conversations.updateConversation(this.id, { tags: writeTags(change, tags) }));
    });
    this.tagging = tagged.catch(() => {});
    return tagged;
  }

  async reread(server: Server): Promise<void> {
    this.take(await server.client.conversations.getConversation(this.id));
  }

  dispose(): void {
    this.disposed = true;
    this.closeFeed();
  }

  private closeFeed(): void {
    clearTimeout(this.closing);
    const { open } = this;
    this.open = undefined;
    open?.lifetime.dispose();
  }

  private take(info: ConversationInfo): void {
    this.adopt(toListing(vouched(this.backend, info), this.backend.id, this.listing));
  }

  private openFeed() {
    const feed = new Feed({ id: this.id, backend: this.backend, rules: this.rules, library: this.around.library });
    const lifetime = new Lifetime(
      feed,
      feed.onDidChange(() => this.changes.fire()),
      feed.onDidChangeRows((change) => this.rowChanges.fire(change)),
    );
    inBackground('Reading the outbox', this.outbox.read());
    return { feed, lifetime };
  }
}
