import { randomUUID } from 'node:crypto';
import { limits } from '../../../config/defaults.json';
import { textOf } from '../../conversations/acp/calls';
import type { Answer, Request } from '../../protocol/conversation';
import { gateFiles, type Notice, type Traits } from '../../protocol/gate';
import { callIn, CANCELLED, choose, describe, intentOf } from './permission';
import type { Policy } from './policy';
import { denial, promptWith, textOfPrompt } from './prompts';
import { questionsIn, replyTo } from './questions';
import type { Reporter } from './reporter';
import type { Fields } from './rpc';
import { report, type Session } from './session';
import type { Store } from './store';

/** Polling, because file events do not cross every kind of mount. */
const POLL_MS = 25;
/** A cancel that overtakes the start of the agent's work is lost, so it is repeated. */
const CANCEL_AGAIN_MS = 500;
const STOP_REASONS = new Map<unknown, Notice>([
  ['max_tokens', 'limit'],
  ['max_turn_requests', 'limit'],
  ['refusal', 'refusal'],
]);

export interface Surroundings {
  store: Store;
  session: Session;
  policy: Policy;
  traits: Traits | undefined;
}

/** One prompt of the server's, from its arrival to its answer. */
export class Turn {
  /** Whether the agent has the prompt, and so whether its updates belong to this turn. */
  delivered = false;
  private stopped = false;
  private byServer = false;
  private stopWaiting?: () => void;
  private readonly requests = new Map<string, (answer?: Answer) => void>();
  /** Reasons for denials, which the agent is interrupted to hear. */
  private readonly reasons: string[] = [];
  private cancelling?: NodeJS.Timeout;

  constructor(
    private readonly around: Surroundings,
    readonly reporter: Reporter,
  ) {}

  get waiting(): boolean {
    return this.requests.size > 0;
  }

  async run(blocks: Fields[], message: string | undefined): Promise<Fields> {
    const { store, session } = this.around;
    const poller = setInterval(() => this.poll(), POLL_MS);
    let reply: Fields | undefined;
    try {
      this.poll();
      reply = await this.converse(blocks, message);
    } catch (error) {
      if (!this.stopped) throw error;
    } finally {
      clearInterval(poller);
      this.withdrawAll();
      store.remove(gateFiles.stop);
      const completed = reply !== undefined && !this.stopped;
      this.reporter.end(completed);
      const said = { prompt: textOfPrompt(blocks), reply: this.reporter.reply };
      if (this.delivered) session.memory.endTurn(completed ? said : undefined);
    }

    const stop = this.delivered ? 'stopped' : 'stoppedEarly';
    const notice = this.stopped ? stop : STOP_REASONS.get(reply?.stopReason);
    if (notice && !this.byServer) this.reporter.note({ type: 'notice', notice });
    return { ...reply, stopReason: this.stopped ? 'cancelled' : 'end_turn' };
  }

  /** The server says itself why it cancels a turn. */
  stop({ byServer = false } = {}): void {
    if (this.stopped) return;
    this.byServer = byServer;
    this.stopped = true;
    this.stopWaiting?.();
    if (this.delivered) this.cancel();
    else this.around.session.abandonStart();
  }

  async permit(params: Fields, withdrawn: AbortSignal): Promise<Fields> {
    const { session, policy, traits } = this.around;
    if (this.cancelling) return CANCELLED;
    const call = this.reporter.asked(callIn(params));
    const intent = intentOf(call, traits);
    if (!policy.allows(intent, session.modes.planning)) {
      const allowKind = policy.kindOf(intent);
      const answer = await this.ask({ ...describe(call, intent, policy.cwd), allowKind }, withdrawn);
      if (!answer) return CANCELLED;
      if (!answer.allow) {
        const reason = answer.reason?.trim();
        this.reporter.close(call, { outcome: 'denied', output: reason });
        if (reason) this.explain(reason);
        return { ...choose(params, 'reject'), _meta: { reason } };
      }
      if (answer.always && allowKind) policy.grant(intent);
    }
    call.status = 'in_progress';
    return choose(params, 'allow');
  }

  async elicit(params: Fields, withdrawn: AbortSignal): Promise<Fields> {
    if (this.cancelling) return replyTo(params, undefined);
    const title = textOf(params.message) ?? '';
    const questions = questionsIn(params);
    const request =
      questions.length > 0 ? { actions: [], questions } : { actions: [{ kind: 'other' as const, detail: title }] };
    const answer = await this.ask({ title, ...request }, withdrawn);
    if (answer?.reason?.trim() && !answer.allow) this.explain(answer.reason);
    return replyTo(params, answer);
  }

  private async converse(blocks: Fields[], message: string | undefined): Promise<Fields | undefined> {
    const { session } = this.around;
    const stopping = new Promise<void>((resolve) => (this.stopWaiting = resolve));
    if (!this.stopped) await Promise.race([session.ready().then(() => session.applyMode()), stopping]);
    this.poll();
    if (this.stopped) return undefined;

    const rewound = session.memory.justCut;
    const background = session.memory.beginTurn(message);
    if (background.history && !rewound) this.reporter.note({ type: 'notice', notice: 'restarted' });
    this.reporter.aside({ type: 'abilities', abilities: session.modes.abilities });
    this.delivered = true;
    let reply = await this.prompt(promptWith(blocks, { ...background, plan: session.modes.standsInForPlan }));
    while (this.reasons.length > 0 && !this.stopped) {
      this.reporter.flush();
      reply = await this.prompt([{ type: 'text', text: this.reasons.splice(0).join('\n\n') }]);
    }
    return reply;
  }

  private async prompt(prompt: Fields[]): Promise<Fields> {
    try {
      return await this.around.session.request('session/prompt', { prompt });
    } catch (error) {
      // Some agents answer a cancel with an error.
      if (this.cancelling) return {};
      throw error;
    } finally {
      clearInterval(this.cancelling);
      this.cancelling = undefined;
    }
  }

  /** ACP gives a denial no words. An unknown program may take any prompt for a new task, so it is sent none unasked. */
  private explain(reason: string): void {
    if (this.around.traits) {
      this.reasons.push(denial(reason));
      this.cancel();
    } else {
      this.around.session.memory.tellLater(denial(reason));
      this.reporter.note({ type: 'notice', notice: 'reasonWaits' });
    }
  }

  /** Asks the agent to stop, and ends one that will not. */
  private cancel(): void {
    const { session } = this.around;
    if (this.cancelling) return;
    const deadline = Date.now() + limits.acpStopGraceMs;
    const insist = () =>
      Date.now() < deadline ? session.cancel() : session.end('The agent would not stop, and was ended.');
    this.cancelling = setInterval(insist, CANCEL_AGAIN_MS);
    session.cancel();
    this.withdrawAll();
  }

  /** Gives no answer when the request is withdrawn. */
  private ask(request: Omit<Request, 'id'>, withdrawn: AbortSignal): Promise<Answer | undefined> {
    const id = randomUUID();
    return new Promise((resolve) => {
      const close = (answer?: Answer) => {
        if (!this.requests.delete(id)) return;
        this.reporter.aside({ type: 'closed', request: id });
        resolve(answer);
      };
      this.requests.set(id, close);
      withdrawn.addEventListener('abort', () => close());
      this.reporter.note({ type: 'request', request: { ...request, id } });
    });
  }

  private withdrawAll(): void {
    for (const close of this.requests.values()) close();
  }

  private poll(): void {
    const { store, session } = this.around;
    try {
      if (store.has(gateFiles.stop)) this.stop();
      for (const [id, close] of this.requests) {
        const answer = store.take(gateFiles.answer(id));
        if (answer) close(answer);
      }
      if (session.modes.takeChoice() && this.delivered) {
        const tell = () => this.reporter.aside({ type: 'abilities', abilities: session.modes.abilities });
        session.applyMode().then(tell, report);
      }
    } catch (error) {
      report(error);
    }
  }
}
