import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Backend } from '../backends/backend';
import type { Checkout } from '../checkouts/checkout';
import { CanvasError, hasCode } from '../common/errors';
import { Emitter, until, type Event } from '../common/events';
import { Lifetime, type Disposable } from '../common/lifetime';
import type {
  Answer,
  ConversationDetail,
  DiffStat,
  Marks,
  Message,
  RewindScope,
  Status,
  Summary,
} from '../protocol/conversation';
import { RESUME_PROMPT } from '../protocol/gate';
import type { Draft, RowPage } from '../protocol/rows';
import { isActive } from '../protocol/stages';
import type { Feed } from './feed';
import type { Listing } from './listing';
import { checkMarks } from './marks';
import { preview, wholeOutput } from './reader';
import { rewind, undoRewind } from './rewinds';
import { oneLine } from './rows/clip';
import { toMarkdown } from './rows/markdown';
import { emptyState, type RowChange } from './rows/transcript';
import { isRunning, Runs } from './runs';
import { ownContainer, vacate } from './sandbox';
import { Session, type Surroundings } from './session';
import { summarize } from './summary';
import { Upkeep } from './upkeep';

/** One conversation, as commands, views and the API use it. It needs no editor. */
export class Conversation implements Disposable {
  private readonly changes = new Emitter();
  /** `summary` or `detail` changed. */
  readonly onDidChange = this.changes.event;
  /** Fires while followed. After `reset`, read `rows` again. */
  readonly onDidChangeRows: Event<RowChange>;
  readonly session: Session;
  readonly id: string;
  private readonly runs: Runs;
  private readonly upkeep: Upkeep;
  private readonly lifetime: Lifetime;
  private announced?: ConversationDetail;

  constructor(listing: Listing, around: Surroundings) {
    const session = (this.session = new Session(listing, around));
    this.id = session.id;
    this.onDidChangeRows = session.onDidChangeRows;
    this.runs = new Runs(session);
    this.upkeep = new Upkeep(session, this.runs);
    const refresh = () => this.refresh();
    this.lifetime = new Lifetime(session, this.upkeep, session.onDidChange(refresh), this.runs.onDidChange(refresh));
    this.upkeep.review();
  }

  get summary(): Summary {
    return this.session.listing.summary;
  }

  get detail(): ConversationDetail {
    const { summary, session } = this;
    const state = session.feed?.transcript.state ?? emptyState();
    const { queue, rewinds } = session.outbox.contents;
    return {
      summary,
      connected: session.feed?.live ?? false,
      request: state.requests.find(({ id }) => id === summary.request?.id),
      queue: queue.map(({ id, text, error, attachments }) => ({
        id,
        text,
        error,
        attachments: attachments?.map(({ name }) => ({ name })),
      })),
      usage: state.usage && { ...state.usage, cost: summary.cost ?? 0 },
      abilities: { ...state.abilities },
      canResume:
        summary.status === 'failed' || (summary.status === 'idle' && (state.execution === 'paused' || !!state.goal)),
      canUndoRewind: rewinds.length > 0,
    };
  }

  get draft(): Draft | undefined {
    return this.session.feed?.transcript.draft;
  }

  get backend(): Backend {
    return this.session.backend;
  }

  /** Keeps the rows live for as long as the result is held. */
  follow(): Disposable {
    return this.session.hold();
  }

  /** Up to `count` rows from a position; by default the last page. What the library has comes without a server. */
  rows(from?: number, count?: number): Promise<RowPage> {
    return this.session.withFeed(async (feed) => {
      await feed.loaded;
      if (!feed.live && feed.transcript.state.seq < 0 && this.session.listing.dropped.length === 0) {
        const page = await preview(this.id, this.backend, this.session.rules);
        if (!feed.live) return page;
      }
      return this.session.read((reader) => reader.page(from, count));
    });
  }

  /** The positions of the rows that hold a text, whatever its case or accents. */
  find(text: string): Promise<number[]> {
    return this.session.read((reader) => reader.find(text));
  }

  /** The whole output of a row that has `clippedFrom`. */
  async wholeOutput(event: string): Promise<string> {
    return wholeOutput(await this.backend.connect(), this.id, event);
  }

  /** With the backend away, it is what the library has. */
  markdown({ details = true } = {}): Promise<string> {
    return this.session.withFeed(async (feed) => {
      await feed.loaded;
      const isKnown = feed.transcript.state.seq >= 0;
      // During a tool call the socket does not catch up, and what is known has to do.
      if (!isKnown || (this.backend.server && (feed.live || this.summary.status !== 'working'))) {
        await feed.sync(await this.backend.connect());
      }
      const rows = await this.session.read((reader) => reader.before());
      const draft = this.draft?.text
        ? [{ id: '', seq: 0, turn: 0, kind: 'agent', text: this.draft.text } as const]
        : [];
      return toMarkdown([...rows, ...draft], { details });
    });
  }

  checkout(): Promise<Checkout | undefined> {
    return this.upkeep.checkout();
  }

  async requireCheckout(): Promise<Checkout> {
    const checkout = await this.checkout();
    if (checkout) return checkout;
    throw new CanvasError('no-checkout', l10n.t('Another client started this conversation, so it has no checkpoints.'));
  }

  /** Resolves once the latest change of status has its checkpoint. */
  checkpoint(): Promise<void> {
    return this.upkeep.checkpoint();
  }

  /** The checkout's name for a turn. */
  async turnKey(turn: number): Promise<string | undefined> {
    const found = await this.session.read((reader) => reader.turn(turn));
    return found && this.session.turnKey(found.row.ordinal);
  }

  async turnStat(turn: number): Promise<DiffStat | undefined> {
    const [key, checkout] = await Promise.all([this.turnKey(turn), this.checkout(), this.upkeep.checkpoint()]);
    return key ? checkout?.turnStat(key) : undefined;
  }

  /** Mid-turn the message queues. While a request waits, it denies that request first. */
  async send(message: Message): Promise<void> {
    if (this.summary.archived) await this.mark({ archived: false });
    await this.runs.send(message);
  }

  /** Without text, removes the message. Editing one that failed retries it. */
  editQueued(id: string, text?: string): Promise<void> {
    return this.runs.edit(id, text);
  }

  async stop(): Promise<void> {
    await this.runs.stop();
    await this.upkeep.checkpoint();
  }

  resume(): Promise<void> {
    // An ACP agent has no step to go on from: it acts on prompts alone.
    return this.summary.agentKind === 'acp' ? this.send({ text: RESUME_PROMPT }) : this.runs.resume();
  }

  answer(request: string, answer: Answer): Promise<void> {
    // Only `true` approves, whatever an untyped caller passes.
    return this.runs.answer(request, { ...answer, allow: Object.is(answer.allow, true) });
  }

  /** Once what was sent or answered has run its course and has its checkpoint, or waits for an answer. */
  settled(): Promise<Status> {
    return this.session.withFeed(async (feed) => {
      // Nothing can be running on a backend that is stopped, and it is not started just to say so.
      if (this.backend.state.name === 'stopped' && !isActive(this.summary.status)) return this.summary.status;
      do {
        await until(
          this.onDidChange,
          () => this.summary.status !== 'working' || this.backend.state.name !== 'ready' || this.session.disposed,
        );
        await this.catchUp(feed);
        await this.upkeep.checkpoint();
      } while (this.summary.status === 'working' || !feed.live);
      return this.summary.status;
    });
  }

  rewind(turn: number, scope: RewindScope = 'both'): Promise<void> {
    return this.withCheckout(() => rewind(this.session, this.runs, turn, scope));
  }

  undoRewind(): Promise<void> {
    return this.withCheckout(() => undoRewind(this.session));
  }

  async rename(text: string): Promise<void> {
    const title = oneLine(text);
    if (!title) throw new CanvasError('empty-title', l10n.t('The title is empty.'));
    const server = await this.backend.connect();
    await server.client.conversations.updateConversation(this.id, { title });
    await this.session.reread(server);
  }

  async mark(marks: Partial<Marks>): Promise<void> {
    checkMarks(marks);
    const { archived, approvals } = marks;
    const checkout = archived === undefined ? undefined : await this.checkout();
    if (archived) await this.stop();
    if (archived === false) await checkout?.restore();
    if (approvals) {
      // A run sets the mode again from the tag, so none may start between the two.
      await this.session.exclusively(({ driver }) =>
        driver.setApprovals(approvals).then(() => this.session.tag(marks)),
      );
    } else await this.session.tag(marks);
    if (!archived || this.session.around.sharesCheckout?.(this.summary)) return;
    await vacate(ownContainer(this.backend), checkout);
    await checkout?.archive();
  }

  setMode(mode: string): Promise<void> {
    return this.session.exclusively(({ driver }) => driver.setMode(mode));
  }

  async switchModel(model: string): Promise<void> {
    await this.session.around.agents.switchModel(this.summary.agent, await this.backend.connect(), this.id, model);
    await this.session.tag({ model });
  }

  /** A side question, which stores nothing. */
  async ask(question: string): Promise<string> {
    return (await (await this.backend.connect()).client.conversations.askAgent(this.id, question)).response;
  }

  compact(): Promise<void> {
    return this.whenIdle(({ server }) => server.client.conversations.condenseConversation(this.id));
  }

  /** The agent works in rounds, until a judge finds the objective met. */
  pursueGoal(objective: string): Promise<void> {
    return this.whenIdle((step) => this.runs.pursue(step, objective));
  }

  dispose(): void {
    this.lifetime.dispose();
    this.changes.fire();
  }

  private async whenIdle(run: Parameters<Session['exclusively']>[0]): Promise<void> {
    await this.runs.whenFree((step) => {
      if (isRunning(step.state)) throw new CanvasError('busy', l10n.t('Wait for this turn to end, or stop it.'));
      return run(step);
    });
  }

  private async withCheckout(change: () => Promise<void>): Promise<void> {
    await this.checkout();
    await change();
    await this.upkeep.checkpoint();
  }

  /** A dropped connection is waited out; a backend that cannot be reached at all is an error. */
  private async catchUp(feed: Feed): Promise<void> {
    const server = await this.backend.connect();
    await this.session.outbox.read();
    await feed.sync(server).catch(async (error: unknown) => {
      if (!hasCode(error, 'unreachable')) throw error;
      await until(feed.onDidChange, () => feed.live || this.backend.server !== server || this.session.disposed);
    });
  }

  private refresh(): void {
    const { session } = this;
    session.listing = { ...session.listing, summary: summarize(session, this.runs) };
    this.upkeep.review();
    const { detail } = this;
    if (isDeepStrictEqual(detail, this.announced)) return;
    this.announced = detail;
    this.changes.fire();
  }
}
