import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { coalesce } from '../common/coalesce';
import { CanvasError, hasCode, messageOf } from '../common/errors';
import { Emitter, until } from '../common/events';
import type { Answer, Message } from '../protocol/conversation';
import { isActive } from '../protocol/stages';
import { closed } from './feed';
import { statusOf } from './listing';
import { checkMessage, toContent } from './message';
import type { OutboxContents, Waiting } from './outbox';
import type { FoldState } from './rows/transcript';
import type { Session, Step } from './session';

/** The server is still winding up the run before. */
const WINDING_UP_MS = 25;
export const NO_SLOT_MS = 1000;
const FAILED_CALL_MS = 3000;
const LATE_MESSAGE_MS = 1500;
const GOAL_ROUNDS = 10;

export const isRunning = (state: FoldState) => state.goal === 'running' || isActive(statusOf(state.execution));

const isBusy = (error: unknown) => hasCode(error, 'http-409', 'http-429');

const nextMessage = ({ queue }: OutboxContents) => queue.find(({ error }) => !error);

/** Whether the outbox holds anything that goes out by itself. */
export const hasWork = (contents: OutboxContents) => contents.runAfter !== undefined || !!nextMessage(contents);

/** A message that once had this ordinal never arrived, and must not be taken for the one that now will. */
function begin(contents: OutboxContents, ordinal: number): void {
  for (const entry of contents.queue) if (entry.ordinal === ordinal) entry.ordinal = undefined;
  contents.begun = ordinal;
  contents.rewinds = [];
}

/** The one path by which a conversation is made to run: messages go through the outbox, one turn at a time. */
export class Runs {
  private readonly changes = new Emitter();
  readonly onDidChange = this.changes.event;
  /** The server has no free slot for the run that is owed. */
  queued = false;
  /** Why the outbox could not be worked off. */
  failure?: Error;

  constructor(private readonly session: Session) {}

  /** If this throws, the message was neither sent nor kept. */
  async send(message: Message): Promise<void> {
    checkMessage(message);
    this.checkBudget();
    const { session } = this;
    const { outbox } = session;
    const id = randomUUID();
    if (session.disposed) throw closed();
    const overrules = session.listing.summary.request?.id;
    await session.backend.connect();
    await outbox.update(({ queue }) =>
      queue.push({ id, text: message.text, attachments: message.attachments, overrules }),
    );
    const waiting = () => outbox.contents.queue.find((entry) => entry.id === id);
    const isQueued = () => {
      const state = session.feed?.transcript.state;
      return this.queued || (!!state && isRunning(state) && (!overrules || state.requests[0]?.id !== overrules));
    };
    await Promise.race([this.pump(), until(session.onDidChange, () => !waiting() || isQueued())]);
    const left = waiting();
    if (!left?.error || left.ordinal !== undefined || !this.failure) return;
    const { failure } = this;
    await this.edit(id);
    throw failure;
  }

  async edit(id: string, text?: string): Promise<void> {
    await this.session.outbox.update((contents) => {
      const entry = contents.queue.find((candidate) => candidate.id === id);
      if (!entry || (entry.ordinal !== undefined && !entry.error)) {
        throw new CanvasError('already-sent', l10n.t('That message has already been sent.'));
      }
      if (text === undefined) contents.queue = contents.queue.filter((other) => other !== entry);
      else checkMessage(Object.assign(entry, { text, error: undefined }));
    });
    if (text === undefined) this.set({ failure: undefined });
    void this.pump();
  }

  async resume(): Promise<void> {
    this.checkBudget();
    await this.whenFree(async (step) => {
      if (isRunning(step.state)) return;
      if (step.state.goal) return this.pursue(step);
      // The server takes a run of a finished conversation and logs nothing, so it would be awaited for ever.
      if ((await step.server.client.conversations.getConversation(this.session.id)).execution_status === 'finished') {
        throw new CanvasError('finished', l10n.t('The last turn finished, so there is nothing to resume.'));
      }
      await (await this.session.checkout())?.resumeTurn();
      await this.oweRun(step);
    });
    void this.pump();
  }

  async answer(id: string, answer: Answer): Promise<void> {
    await this.whenFree((step) => this.answerIn(step, id, answer));
    void this.pump();
  }

  /** Takes a step, and takes it afresh for as long as the server is too busy for it. */
  async whenFree(run: (step: Step) => Promise<unknown>): Promise<void> {
    try {
      for (;;) {
        try {
          await this.session.exclusively(run);
          return;
        } catch (error) {
          if (!isBusy(error)) throw error;
          await sleep(this.retryDelay(error));
        }
      }
    } finally {
      this.set({ queued: false });
    }
  }

  /** Messages that were waiting are held back, since they were written for a turn that would have finished. */
  async stop(why = l10n.t('Held back, because the agent was stopped.')): Promise<void> {
    const { session } = this;
    const starting = await this.holdBack(why);
    await session.withFeed(async (feed) => {
      // The lock's holder, and the socket, may both be waiting for the very step that is to be stopped.
      if (starting || session.listing.summary.status === 'working') {
        await session.stepOn(await session.backend.connect(), feed).driver.stop();
      }
      await session.exclusively((step) => halt(step));
    });
    this.set({ queued: false });
  }

  /** Works off the outbox as far as can be done now. It is called whenever that may have changed. */
  readonly pump = coalesce('Sending', async () => {
    const { session } = this;
    if (!hasWork(session.outbox.contents)) return this.set({ queued: false });
    try {
      this.set({ failure: undefined });
      await session.exclusively((step) => this.advance(step));
      this.set({ queued: false });
    } catch (error) {
      if (session.disposed || hasCode(error, 'deleted')) return;
      if (isBusy(error)) return void setTimeout(() => void this.pump(), this.retryDelay(error));
      if (hasCode(error, 'unreachable') && session.backend.state.name !== 'failed') {
        // A socket that comes back sets the outbox going. One that outlived the failed call never does.
        setTimeout(() => session.feed?.live && void this.pump(), FAILED_CALL_MS).unref();
        throw error;
      }
      this.set({ failure: error as Error, queued: false });
      await this.holdBack(messageOf(error)).catch((cause: unknown) => {
        // What could not be held back, as on a full disk, is still owed.
        setTimeout(() => void this.pump(), FAILED_CALL_MS).unref();
        throw cause;
      });
    }
  });

  /** Starts the server's goal loop, or without an objective resumes it. */
  async pursue(step: Step, objective?: string): Promise<void> {
    const { session } = this;
    const { agentKind, approvals } = session.listing.summary;
    if (agentKind === 'acp') throw new CanvasError('no-goals', l10n.t('Only the OpenHands agent can pursue a goal.'));
    // Between rounds the server runs whatever waits for approval.
    if (approvals !== 'never') {
      const message = l10n.t(
        'A goal runs unattended, and cannot stop to ask. Choose “Never ask” first, preferably in a container.',
      );
      throw new CanvasError('needs-never', message);
    }
    const { messages, executionSeq } = step.state;
    const finish = await this.prepare(step);
    await finish({ sent: false });
    await (await session.checkout())?.beginTurn(session.turnKey(messages + 1));
    await session.outbox.update((contents) => begin(contents, messages + 1));
    const { conversations } = step.server.client;
    if (objective === undefined) await conversations.resumeGoal(session.id);
    else await conversations.startGoal(session.id, { objective, max_iterations: GOAL_ROUNDS });
    await step.feed.reach(() => step.state.executionSeq > executionSeq);
  }

  /** What must hold before any run. Gives what is left to do once its message has been sent. */
  private async prepare({ driver, server, state }: Step) {
    this.checkBudget();
    const { agents, customization } = this.session.around;
    const { summary } = this.session.listing;
    const [finish] = await Promise.all([
      agents.refresh(summary.agent, server, summary),
      driver.setApprovals(summary.approvals),
      driver.tidy?.(),
      summary.checkout && customization.beforeRun(server, summary),
    ]);
    return async ({ sent }: { sent: boolean }) => {
      const isCounted = sent || this.session.backend.kind === 'managed';
      // A new model or key can wait for the next message, unless the old one has failed.
      if (isCounted || state.execution === 'error') await finish?.({ isCounted });
    };
  }

  private async advance(step: Step): Promise<void> {
    const { outbox } = this.session;
    const arrived = ({ ordinal }: Waiting) => ordinal !== undefined && ordinal <= step.state.messages;
    // A request that waits although a run is owed was to be denied, and the denial never arrived. It is asked again.
    const isVoid = ({ runAfter }: OutboxContents) =>
      runAfter !== undefined &&
      (step.state.executionSeq > runAfter || step.state.execution === 'waiting_for_confirmation');
    if (outbox.contents.queue.some(arrived) || isVoid(outbox.contents)) {
      await outbox.update((contents) => {
        contents.queue = contents.queue.filter((entry) => !arrived(entry));
        if (isVoid(contents)) contents.runAfter = undefined;
      });
    }
    const request = step.state.requests[0]?.id;
    if (request && outbox.contents.queue.some(({ overrules, error }) => overrules === request && !error))
      await halt(step);
    if (isRunning(step.state)) return;

    const message = nextMessage(outbox.contents);
    const owed = outbox.contents.runAfter !== undefined && message?.ordinal === undefined;
    if (!owed && !message) return;
    const finish = await this.prepare(step);
    if (message?.ordinal !== undefined && (await this.arrivesLate(step, message.ordinal))) return this.advance(step);
    if (!owed) await this.deliver(step, message!.id);
    if (outbox.contents.runAfter === undefined) return;
    await Promise.all([finish({ sent: !owed }), step.driver.prepareRun?.()]);
    Object.assign(step.feed, { awaitsRun: true, lapsed: false });
    await this.run(step).finally(() => (step.feed.awaitsRun = false));
  }

  /** The server goes on with a message whose request was cut off, and may have had to load the agent first. */
  private async arrivesLate(step: Step, ordinal: number): Promise<boolean> {
    await sleep(LATE_MESSAGE_MS);
    // Setting the policy waits for the conversation's lock, which the server holds while it takes a message in.
    await step.driver.setApprovals(this.session.listing.summary.approvals);
    await step.feed.sync(step.server);
    return step.state.messages >= ordinal;
  }

  private async run(step: Step): Promise<void> {
    const { outbox } = this.session;
    await step.server.client.conversations.runConversation(this.session.id);
    this.set({ queued: false });
    const { runAfter } = outbox.contents;
    const shows = () => step.feed.lapsed || step.state.executionSeq > (runAfter ?? -Infinity);
    // An OpenHands run that is interrupted while its agent loads ends without a word in the log.
    const isCalledOff = () =>
      this.session.listing.summary.agentKind === 'openhands' && outbox.contents.runAfter === undefined;
    const isOver = () => shows() || isCalledOff();
    await Promise.race([step.feed.reach(isOver), until(this.session.onDidChange, isOver)]);
    await outbox.update((contents) => (contents.runAfter = undefined));
  }

  private async deliver({ server, state }: Step, id: string): Promise<void> {
    const { session } = this;
    const ordinal = state.messages + 1;
    const note = await (await session.checkout())?.beginTurn(session.turnKey(ordinal));
    let message: Waiting | undefined;
    await session.outbox.update((contents) => {
      // It may have been edited, removed or held back during the checkpoint.
      message = contents.queue.find((entry) => entry.id === id && !entry.error);
      if (!message) return;
      begin(contents, ordinal);
      message.ordinal = ordinal;
      contents.runAfter = state.seq;
    });
    if (!message) return;
    const content = await toContent(message, note, server.shell, session.id);
    await server.client.conversations.sendEvent(session.id, { role: 'user', content }, { run: false });
    await session.outbox.update((contents) => (contents.queue = contents.queue.filter((entry) => entry.id !== id)));
  }

  private async answerIn(step: Step, id: string, answer: Answer): Promise<void> {
    const request = step.state.requests.find((open) => open.id === id);
    if (!request) throw new CanvasError('stale-request', l10n.t('That request is no longer waiting for an answer.'));
    const waitsOnServer = step.state.execution === 'waiting_for_confirmation';
    if (waitsOnServer) await step.driver.setApprovals(this.session.listing.summary.approvals);
    if (waitsOnServer && !answer.allow) await this.oweRun(step);
    await step.driver.answer(request, answer);
    await step.feed.reach(() => !step.state.requests.some((open) => open.id === id));
  }

  private retryDelay(error: unknown): number {
    const queued = hasCode(error, 'http-429');
    this.set({ queued });
    return queued ? NO_SLOT_MS : WINDING_UP_MS;
  }

  private async oweRun({ state }: Step): Promise<void> {
    await this.session.outbox.update((contents) => (contents.runAfter = state.seq));
  }

  /** Gives whether a run was owed. */
  private async holdBack(why: string): Promise<boolean> {
    let wasOwed = false;
    await this.session.outbox.update((contents) => {
      wasOwed = contents.runAfter !== undefined;
      contents.runAfter = undefined;
      for (const entry of contents.queue) entry.error ??= why;
    });
    return wasOwed;
  }

  private checkBudget(): void {
    const { id, cost = 0, spendingCap = Infinity } = this.session.listing.summary;
    if (cost < spendingCap) return;
    const fix = { label: l10n.t('Change the cap'), command: 'agentCanvas.setSpendingCap', args: [id] };
    throw new CanvasError(
      'over-budget',
      l10n.t('This conversation has reached its spending cap of ${0}.', spendingCap),
      { fix },
    );
  }

  private set(change: Partial<Pick<Runs, 'queued' | 'failure'>>): void {
    const { queued, failure } = this;
    Object.assign(this, change);
    if (queued !== this.queued || failure !== this.failure) this.changes.fire();
  }
}

/** Ends the run, if there is one. A run that comes to wait just as it is stopped is stopped again. */
export async function halt(step: Step): Promise<void> {
  while (isRunning(step.state)) {
    const { executionSeq } = step.state;
    await step.driver.stop();
    await step.feed.reach(() => step.state.executionSeq > executionSeq || !isRunning(step.state));
    await step.feed.sync(step.server);
  }
}
