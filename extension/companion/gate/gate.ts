import { fieldsOf, listOf, textOf } from '../../conversations/acp/calls';
import type { AgentAbilities } from '../../protocol/conversation';
import { gateFiles, RESUME_PROMPT, type Launch } from '../../protocol/gate';
import { forks } from './forks';
import { CANCELLED, wrappedCall } from './permission';
import { Policy } from './policy';
import { textOfPrompt, unanswered } from './prompts';
import { replyTo } from './questions';
import { Reporter } from './reporter';
import { METHOD_NOT_FOUND, RpcError, type Fields } from './rpc';
import { Session } from './session';
import type { Store } from './store';
import { Turn } from './turn';
import { Usage } from './usage';

const HEARTBEAT_MS = 1000;
/** The server ignores an update of a call that it does not know, but takes it for a sign of life. */
const HEARTBEAT = { sessionUpdate: 'tool_call_update', toolCallId: 'heartbeat' };

/** Stands between the server, to which it is the agent, and the adapter, to which it is the client. */
export class Gate {
  readonly session: Session;
  private readonly policy: Policy;
  private readonly usage: Usage;
  /** Forks that the server made for side questions. */
  private readonly sideSessions = new Set<unknown>();
  private turn?: Turn;
  private run?: { message: string; replays: string[] };
  /** What the server sent again in this run. */
  private readonly failed: { message: string; text: string }[] = [];
  /** The agent's commands, until the conversation has been told of them. */
  private commands?: AgentAbilities['commands'];
  private heard = false;

  constructor(
    command: string[],
    private readonly launch: Launch,
    private readonly store: Store,
    private readonly tell: (sessionId: unknown, update: unknown) => void,
  ) {
    this.usage = new Usage(store);
    this.policy = new Policy(store, launch.root);
    this.session = new Session(command, launch, store, {
      request: (method, params, withdrawn) => this.agentAsks(method, params, withdrawn),
      notification: (method, params) => this.agentSays(method, params),
    });
  }

  async serverAsks(method: string, params: Fields): Promise<Fields> {
    const { session } = this;
    switch (method) {
      case 'initialize': {
        const clientCapabilities = { ...fieldsOf(params.clientCapabilities), elicitation: { form: {} } };
        return { protocolVersion: 1, ...(await session.greet(method, { ...params, clientCapabilities })) };
      }
      case 'authenticate':
        return session.greet(method, params);
      case 'session/new':
      case 'session/load':
        this.policy.cwd = textOf(params.cwd) ?? this.launch.root;
        return session.open(params);
      case 'session/set_mode':
        // The server would choose the mode in which the agent never asks.
        return {};
      case 'session/prompt':
        return this.sideSessions.has(params.sessionId) ? this.sidePrompt(params) : this.prompt(params);
    }
    if (!this.turn) await session.ready();
    if (method !== 'session/fork') return session.configure(method, params);
    const reply = await session.forkAside();
    this.sideSessions.add(reply.sessionId);
    return reply;
  }

  serverSays(method: string): void {
    if (method === 'session/cancel') this.turn?.stop({ byServer: true });
  }

  private async prompt({ sessionId, prompt }: Fields): Promise<Fields> {
    const { store, session, policy } = this;
    const send = (update: Fields) => this.tell(sessionId, update);
    const reporter = new Reporter(send);
    const blocks = listOf(prompt);
    this.run = store.take(gateFiles.run) ?? this.run;

    const replayed = this.run?.replays.shift();
    if (replayed) {
      this.failed.push({ message: replayed, text: textOfPrompt(blocks) });
      reporter.aside({ type: 'skipped' });
      send(this.usage.update);
      return { stopReason: 'end_turn' };
    }

    this.mentionFailed(textOfPrompt(blocks) === RESUME_PROMPT);
    const message = this.run?.message;
    const turn = new Turn({ store, session, policy, traits: this.launch.traits }, reporter);
    this.run = undefined;
    this.turn = turn;
    this.passOnCommands();
    const heartbeat = setInterval(() => {
      if (this.heard || turn.waiting) send(HEARTBEAT);
      this.heard = false;
    }, HEARTBEAT_MS);
    try {
      return await turn.run(blocks, message);
    } finally {
      clearInterval(heartbeat);
      this.turn = undefined;
      send(this.usage.update);
    }
  }

  /** A failed message is never run again, but the agent must know of one that it missed, or is asked to go on with. */
  private mentionFailed(resuming: boolean): void {
    const { memory } = this.session;
    const failed = this.failed.splice(0);
    if (failed.length === 0 || memory.justCut || !memory.isCurrent) return;
    for (const { message, text } of failed)
      if (resuming || !memory.wasGiven(message)) memory.tellLater(unanswered(text));
  }

  private async sidePrompt(params: Fields): Promise<Fields> {
    const reply = await this.session.request('session/prompt', params, String(params.sessionId));
    this.tell(params.sessionId, new Usage(this.store).update);
    return reply;
  }

  /** The turn that a message of the agent belongs to. Outside one, nobody could see or answer it. */
  private turnOf({ sessionId }: Fields): Turn | undefined {
    return this.turn?.delivered && !this.sideSessions.has(sessionId) ? this.turn : undefined;
  }

  private async agentAsks(method: string, params: Fields, withdrawn: AbortSignal): Promise<Fields> {
    // Pi's adapter queues its updates and not its questions, so a question can overtake the words before it.
    const early = wrappedCall(params);
    if (early) await this.turnOf(params)?.reporter.heardOf(early);
    const turn = this.turnOf(params);
    if (method === 'session/request_permission') return turn?.permit(params, withdrawn) ?? CANCELLED;
    if (method === 'elicitation/create') return turn?.elicit(params, withdrawn) ?? replyTo(params, undefined);
    throw new RpcError(`The client does not offer ${method}.`, METHOD_NOT_FOUND);
  }

  private agentSays(method: string, params: Fields): void {
    const { modes, memory } = this.session;
    const update = fieldsOf(params.update);
    if (this.sideSessions.has(params.sessionId)) {
      if (update.sessionUpdate === 'agent_message_chunk') this.tell(params.sessionId, update);
      return;
    }
    this.heard = true;
    const turn = this.turnOf(params);
    const fork = this.launch.traits?.fork;
    const anchor = turn && fork && forks[fork].anchorIn(method, params);
    if (anchor) memory.reached(anchor);
    if (method !== 'session/update') return;

    if (update.sessionUpdate === 'usage_update') this.usage.record(update, this.session.accountOf(params));
    else if (update.sessionUpdate === 'available_commands_update') {
      this.commands = listOf(update.availableCommands).flatMap(({ name, description }) =>
        typeof name === 'string' ? [{ name, description: textOf(description) ?? '' }] : [],
      );
      this.passOnCommands();
    } else if (update.sessionUpdate === 'current_mode_update' && turn) {
      modes.changed(String(update.currentModeId));
      turn.reporter.aside({ type: 'abilities', abilities: modes.abilities });
    } else if (!this.session.isBanner(update)) turn?.reporter.update(update);
  }

  /** The server keeps nothing that is sent between turns. */
  private passOnCommands(): void {
    if (!this.turn || !this.commands) return;
    this.turn.reporter.aside({ type: 'abilities', abilities: { commands: this.commands } });
    this.commands = undefined;
  }
}
