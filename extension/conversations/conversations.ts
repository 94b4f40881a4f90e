import { watch } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Backend } from '../backends/backend';
import { CloudSandbox } from '../backends/cloud/cloud-sandbox';
import { coalesce } from '../common/coalesce';
import { CanvasError, hasCode } from '../common/errors';
import { Emitter, until } from '../common/events';
import { Lifetime } from '../common/lifetime';
import { inBackground, log } from '../common/log';
import type { Work } from '../common/work';
import type { Summary, Task } from '../protocol/conversation';
import type { SearchHit } from '../protocol/rows';
import { isActive } from '../protocol/stages';
import { folded } from '../protocol/text';
import { removeGateState } from './acp/driver';
import { Catalog } from './catalog';
import { Conversation } from './conversation';
import { Indexer } from './indexer';
import type { Library } from './library/library';
import { termsOf } from './library/words';
import { toListing, type Listing } from './listing';
import { uploadsOf } from './message';
import { outboxFolder } from './outbox';
import { Overlaps } from './overlaps';
import { ownContainer, requireNothingPending, vacate, vouched } from './sandbox';
import { StoredLog } from './stored-log';
import { create, type Starter, type StartOptions } from './start';
import { inherited } from './summary';

const EXCERPTS = 200;
/** How long a caller who wants everything waits for the servers, before what is known has to do. */
const PATIENCE_MS = 5000;

/** Every conversation of every backend. */
export class Conversations extends Lifetime {
  private readonly changes = new Emitter<{ id: string; current?: Summary; previous?: Summary }>();
  /** `current` is absent when it was deleted, and `previous` when it is new. */
  readonly onDidChange = this.changes.event;
  /** Resolves once the library's list is in. It waits for no server. */
  readonly loaded: Promise<void>;
  private readonly listings = new Map<string, Listing>();
  private readonly opened = new Map<string, Conversation>();
  private readonly catalogs = new Map<Backend, Catalog>();
  private readonly unsaved = new Set<string>();
  /** A list that was on its way when one was deleted must not bring it back. */
  private readonly deleted = new Set<string>();
  private readonly around: Starter & { library: Library };
  readonly overlaps = this.add(new Overlaps(this));
  private readonly indexer = this.add(
    new Indexer({
      listings: () => this.listings.values(),
      isReachable: ({ summary }) => this.backendOf(summary)?.server !== undefined,
      open: (id) => this.get(id),
    }),
  );

  constructor(around: Starter & { library: Library }) {
    super();
    this.around = { ...around, sharesCheckout: (summary) => this.sharing(summary).some(({ archived }) => !archived) };
    this.add({ dispose: () => new Lifetime(...this.opened.values(), ...this.catalogs.values()).dispose() });
    this.add(around.library.onDidEmpty(() => this.refill()));
    around.backends.containers.restore = async (id) => (await around.checkouts.open(around.shell, id)).restore();
    this.loaded = this.load();
  }

  summaries(): Summary[] {
    return Array.from(this.listings.values(), ({ summary }) => summary);
  }

  summary(id: string): Summary | undefined {
    return this.listings.get(id)?.summary;
  }

  /** Throws when there is none. */
  get(id: string): Conversation {
    const opened = this.opened.get(id);
    if (opened) return opened;
    const listing = this.listings.get(id);
    if (!listing) throw new CanvasError('deleted', l10n.t('This conversation has been deleted.'));
    const conversation = new Conversation(listing, this.around);
    this.opened.set(id, conversation);
    const record = () => this.opened.has(id) && this.record(conversation.session.listing);
    conversation.onDidChange(record);
    conversation.session.onDidChange(record);
    return conversation;
  }

  /** Resolves once the first message is on its way. Never opens a dialog. */
  async start(task: Task, options?: StartOptions, work?: Work): Promise<Conversation> {
    await this.loaded;
    const listing = await create(this.around, task, options, work);
    this.put(listing);
    const conversation = this.get(listing.summary.id);
    try {
      await conversation.send({ text: task.prompt, attachments: task.attachments });
    } catch (error) {
      await this.delete(conversation.id).catch((cause: unknown) =>
        log.warn('Could not remove the conversation', cause),
      );
      throw error;
    }
    return conversation;
  }

  /** Sets what every new conversation's system prompt is told about its server. */
  brief(briefing: Starter['briefing']): void {
    this.around.briefing = briefing;
  }

  /** Carries out a plan. The OpenHands planner has no tools for that, so a new conversation takes over its checkout. */
  async build(planner: Conversation): Promise<Conversation> {
    const { agentKind, title } = planner.summary;
    if (agentKind === 'openhands') {
      const task = { ...inherited(planner.summary), prompt: 'Carry out the plan in .agents_tmp/PLAN.md.' };
      return this.start(task, { title: l10n.t('Build: {0}', title), from: { conversation: planner } });
    }
    await planner.setMode('default');
    await planner.session.tag({ plan: false });
    await planner.send({ text: 'Carry out the plan.' });
    return planner;
  }

  /** Work that never landed stays on the branch that is returned. If it cannot be saved, nothing is deleted. */
  async delete(id: string): Promise<{ keptOn?: string }> {
    const conversation = this.get(id);
    const { summary, backend } = conversation;
    const isLast = this.sharing(summary).length === 0;
    const container = ownContainer(backend);
    let kept: { keptOn?: string } | undefined;
    if (backend instanceof CloudSandbox) {
      requireNothingPending(summary);
      await backend.remove();
    } else if (container && isLast) {
      const checkout = await conversation.checkout();
      await vacate(container, checkout);
      kept = await checkout?.remove();
      await this.around.backends.containers.remove(container);
    } else {
      kept = await deleteFromServer(conversation, isLast);
      await container?.strike(id);
    }
    await this.forget(id);
    await Promise.all([conversation.session.outbox.remove(), this.around.customization.forget(id)]);
    return kept ?? {};
  }

  /** One hit for each conversation, the most recently changed first. It needs no server. */
  async search(text: string): Promise<SearchHit[]> {
    await this.loaded;
    const terms = termsOf(text);
    if (terms.length === 0) return [];
    await Promise.all([this.save(), ...Array.from(this.opened.values(), async ({ session }) => session.feed?.save())]);
    const inRows = await this.around.library.store.search(text, EXCERPTS);
    const hits = new Map(inRows.map((hit) => [hit.conversation, hit]));
    return this.summaries()
      .filter(({ id, title }) => hits.has(id) || terms.every((term) => folded(title).includes(term)))
      .sort((a, b) => b.updatedAt - a.updatedAt)
      .map(({ id }) => hits.get(id) ?? { conversation: id, excerpt: '' });
  }

  /** Waits a few seconds at most for the backends that are up to be listed, and with `events` to be indexed too. */
  async fresh({ events = false } = {}): Promise<void> {
    await this.loaded;
    // The server lists that a conversation waits, and only its log tells for what.
    const lacksRequest = (summary: Summary) =>
      summary.status === 'waiting' &&
      !summary.request &&
      !this.opened.get(summary.id)?.detail.connected &&
      !!this.backendOf(summary)?.server;
    const listed = Promise.all(
      Array.from(this.catalogs, ([backend, catalog]) => backend.rested().then(() => catalog.catchUp())),
    ).then(() => until(this.onDidChange, () => !this.summaries().some(lacksRequest)));
    await Promise.race([
      events ? listed.then(this.indexer.wake) : listed,
      sleep(PATIENCE_MS, undefined, { ref: false }),
    ]);
  }

  private async load(): Promise<void> {
    const { library, backends } = this.around;
    const [stored] = await Promise.all([
      library.store.listings().catch((error: unknown) => log.error('Could not read the library', error)),
      backends.loaded,
    ]);
    for (const listing of JSON.parse(stored || '[]') as Listing[]) {
      // Its backend may have gone while no window was open, and without one it can be neither read nor deleted.
      if (this.backendOf(listing.summary)) this.listings.set(listing.summary.id, listing);
    }
    this.add(backends.onDidChange((backend) => this.track(backend)));
    for (const backend of backends.all()) this.track(backend);
    for (const summary of this.summaries()) {
      const backend = isActive(summary.status) && this.backendOf(summary);
      if (!backend) continue;
      this.get(summary.id);
      inBackground(`Connecting to ${backend.name}`, backend.connect());
    }
    inBackground('Watching the outbox', this.watchOutbox());
    if (this.listings.size === 0) inBackground('Listing stored conversations', this.relist());
  }

  /** A library that is new, or was damaged, would otherwise stay empty until something needed the server. */
  private async relist(): Promise<void> {
    const { managed } = this.around.backends;
    if (await StoredLog.anyIn(managed)) await managed.connect();
  }

  private track(backend: Backend): void {
    const known = () => this.summaries().filter((summary) => summary.backend === backend.id);
    if (!this.around.backends.all().includes(backend)) {
      this.catalogs.get(backend)?.dispose();
      this.catalogs.delete(backend);
      for (const { id } of known()) void this.forget(id);
      return;
    }
    for (const info of backend.conversations ?? []) {
      if (!this.listings.has(info.id) && !this.deleted.has(info.id))
        this.put(toListing(vouched(backend, info), backend.id));
    }
    if (backend.server) void this.indexer.wake();
    if (this.catalogs.has(backend)) return;
    const catalog = new Catalog(backend, {
      known,
      get: (id) => this.summary(id),
      put: (info) => {
        const previous = this.listings.get(info.id);
        // The same server may be attached twice, and the conversation stays with the backend that had it first.
        if (previous && previous.summary.backend !== backend.id && this.backendOf(previous.summary)) return;
        if (this.deleted.has(info.id) || backend.conversations?.every(({ id }) => id !== info.id)) return;
        this.put(toListing(vouched(backend, info), backend.id, previous));
      },
      remove: (id) => void this.forget(id),
    });
    this.catalogs.set(backend, catalog);
  }

  /** Other windows and the automation runner write there too. */
  private async watchOutbox(): Promise<void> {
    const folder = outboxFolder(this.around.shell);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const watcher = watch(folder, { persistent: false }, (_kind, name) => {
      const id = name?.match(/^(.*)\.json$/)?.[1];
      if (id && this.listings.has(id)) inBackground('Reading the outbox', this.get(id).session.outbox.read());
    });
    watcher.on('error', (error) => log.warn('Lost sight of the outbox', error));
    this.add({ dispose: () => watcher.close() });
  }

  private put(listing: Listing): void {
    const { id, status } = listing.summary;
    const opened = this.opened.get(id);
    if (opened) return opened.session.adopt(listing);
    this.record(listing);
    if (isActive(status)) this.get(id);
  }

  private record(listing: Listing): void {
    const { id } = listing.summary;
    const previous = this.listings.get(id);
    if (isDeepStrictEqual(listing, previous)) return;
    this.listings.set(id, listing);
    this.unsaved.add(id);
    // A feed's rows are stored under its listing, so that goes first.
    void this.save();
    if (listing.indexedAt !== listing.summary.updatedAt && !isActive(listing.summary.status)) void this.indexer.wake();
    if (isDeepStrictEqual(listing.summary, previous?.summary)) return;
    this.changes.fire({ id, current: listing.summary, previous: previous?.summary });
  }

  private readonly save = coalesce('Saving the list', async () => {
    const listings = [...this.unsaved].flatMap((id) => this.listings.get(id) ?? []);
    this.unsaved.clear();
    if (listings.length > 0) await this.around.library.store.saveListings(listings);
  });

  private async forget(id: string): Promise<void> {
    const previous = this.listings.get(id)?.summary;
    const conversation = this.opened.get(id);
    if (previous && this.backendOf(previous)) this.deleted.add(id);
    this.listings.delete(id);
    this.opened.delete(id);
    conversation?.dispose();
    if (previous) this.changes.fire({ id, previous });
    await this.around.library.store
      .remove(id)
      .catch((error: unknown) => log.warn('Could not update the library', error));
  }

  private refill(): void {
    for (const listing of this.listings.values()) {
      this.unsaved.add(listing.summary.id);
      this.put({ ...listing, indexedAt: undefined });
    }
    void this.save().then(() => this.opened.forEach(({ session }) => session.feed?.restart()));
  }

  private sharing({ id, checkout }: Summary): Summary[] {
    return this.summaries().filter((other) => checkout && other.checkout === checkout && other.id !== id);
  }

  private backendOf(summary: Summary): Backend | undefined {
    return this.around.backends.all().find(({ id }) => id === summary.backend);
  }
}

async function deleteFromServer(conversation: Conversation, withCheckout: boolean) {
  const { id } = conversation;
  const server = await conversation.backend.connect();
  const unlessGone = (error: unknown) => {
    if (!hasCode(error, 'http-404', 'deleted')) throw error;
  };
  await conversation.stop().catch(unlessGone);
  const kept = withCheckout ? await (await conversation.checkout())?.remove() : undefined;
  await server.client.conversations.deleteConversation(id).catch(unlessGone);
  await Promise.all([server.shell.remove(uploadsOf(server.shell, id)), removeGateState({ server, id })]);
  return kept;
}
