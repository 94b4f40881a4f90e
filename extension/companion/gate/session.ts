import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../common/errors';
import { fieldsOf, textOf } from '../../conversations/acp/calls';
import { gateFiles, type Launch } from '../../protocol/gate';
import { Adapter } from './adapter';
import { environment, withAddress } from './environment';
import { forks } from './forks';
import { Memory } from './memory';
import { Modes } from './modes';
import { RpcError, type Fields, type Handlers } from './rpc';
import type { Store } from './store';

/** An agent may replay a loaded session after it has answered. A pause this long means that it is done. */
const REPLAY_PAUSE_MS = 50;
const LONGEST_REPLAY_MS = 5000;

/**
 * The agent's live session. The server knows one session for the life of a conversation; behind it the adapter may
 * die or be rewound, and is then started again and told all that the server once told it.
 */
export class Session {
  readonly modes: Modes;
  memory: Memory;
  /** The adapter's own id for it. */
  id = '';
  private adapter?: Adapter;
  private opening: Promise<unknown> = Promise.resolve();
  private isOpen = false;
  private closed = false;
  private banner?: string;
  private canLoad = false;
  private heard = 0;
  private place: Fields = {};
  private readonly secrets: Record<string, string> = {};
  private readonly greeting = new Map<string, Fields>();
  private readonly settings = new Map<string, [method: string, params: Fields]>();

  constructor(
    private readonly command: string[],
    private launch: Launch,
    private readonly store: Store,
    private readonly handlers: Pick<Handlers, 'request' | 'notification'>,
  ) {
    this.memory = new Memory(store);
    this.modes = new Modes(store, launch.traits);
  }

  /** Passes on `initialize` or `authenticate`. */
  async greet(method: string, params: Fields): Promise<Fields> {
    this.greeting.set(method, params);
    const reply = await (this.adapter ??= this.spawn()).peer.request(method, params);
    if (method === 'initialize') this.canLoad = fieldsOf(reply.agentCapabilities).loadSession === true;
    return reply;
  }

  /** Serves both `session/new` and `session/load`, since only the gate knows which session is the live one. */
  async open({ cwd, mcpServers }: Fields): Promise<Fields> {
    this.place = { cwd, mcpServers, _meta: this.launch.traits?.sessionMeta };
    const reply = await this.restore();
    this.isOpen = true;
    return { ...reply, sessionId: this.id };
  }

  /** Makes sure that the adapter lives, on the current line of history. */
  ready(): Promise<unknown> {
    const check = async () => {
      const renewed = this.renew();
      if (renewed || !this.isOpen || !this.adapter?.alive || !this.memory.isCurrent) await this.restart();
    };
    return (this.opening = this.opening.then(check, check));
  }

  applyMode(): Promise<void> {
    return this.modes.apply((modeId) => this.request('session/set_mode', { modeId }));
  }

  /** Passes on a choice such as the model. */
  async configure(method: string, params: Fields): Promise<Fields> {
    const reply = await this.request(method, params);
    this.settings.set(`${method} ${textOf(params.configId)}`, [method, params]);
    return reply;
  }

  request(method: string, params: Fields, sessionId = this.id): Promise<Fields> {
    return this.peer.request(method, { ...params, sessionId });
  }

  cancel(): void {
    this.adapter?.peer.notify('session/cancel', { sessionId: this.id });
  }

  /** A copy of the whole session, for a side question. */
  forkAside(): Promise<Fields> {
    return this.forkOf(this.id, this.launch.traits?.sessionMeta);
  }

  /** What an update's cost is the running total of. */
  accountOf({ sessionId }: Fields): string {
    return [sessionId, this.launch.traits?.costsByProcess && this.adapter?.mark].filter(Boolean).join();
  }

  /** Pi introduces itself after a session opens, as if in a reply. */
  isBanner({ content }: Fields): boolean {
    return this.banner !== undefined && fieldsOf(content).text === this.banner;
  }

  /** Ends the adapter. The next turn starts another. */
  async end(reason?: string): Promise<void> {
    await this.adapter?.end(reason);
  }

  /** Gives up a start that is under way, which might never finish. */
  abandonStart(): void {
    if (!this.isOpen) void this.end();
  }

  close(): Promise<void> {
    this.closed = true;
    return this.end();
  }

  private get peer() {
    if (!this.adapter) throw new RpcError('The agent has not been initialised.');
    return this.adapter.peer;
  }

  private get env(): NodeJS.ProcessEnv {
    return environment(this.launch, this.secrets);
  }

  /** Takes in the secrets and variables that a window has changed, and gives whether there were any. */
  private renew(): boolean {
    const before = this.launch;
    const secrets = this.store.take(gateFiles.secrets);
    Object.assign(this.secrets, secrets);
    this.launch = this.store.read(gateFiles.launch) ?? before;
    return secrets !== undefined || !isDeepStrictEqual(this.launch.env, before.env);
  }

  private spawn(): Adapter {
    this.renew();
    if (this.closed) throw new RpcError('The conversation was closed.');
    const notification: Handlers['notification'] = (method, params) => {
      this.heard++;
      this.handlers.notification(method, params);
    };
    return new Adapter(this.command, this.launch.root, this.env, {
      ...this.handlers,
      notification,
    });
  }

  /** A new process, even for a rewind: a simple program may keep one memory for all of its sessions. */
  private async restart(): Promise<void> {
    this.isOpen = false;
    await this.end();
    this.adapter = this.spawn();
    this.memory = new Memory(this.store);
    for (const [method, params] of this.greeting) await this.peer.request(method, withAddress(params, this.env));
    await this.restore();
    for (const [method, params] of this.settings.values()) await this.request(method, params).catch(report);
    this.isOpen = true;
  }

  /** The line's own session if it loads, else a fork at the line's end, else a new one that will be given the history. */
  private async restore(): Promise<Fields> {
    const { session } = this.memory;
    const known =
      (session && this.canLoad ? await this.load(session).catch(report) : undefined) ??
      (await this.fork().catch(report));
    const reply = known ?? (await this.peer.request('session/new', this.place));
    const id = textOf(reply.sessionId);
    if (!id) throw new RpcError('The agent opened a session and gave it no id.');
    this.id = id;
    this.banner = textOf(fieldsOf(fieldsOf(reply._meta).piAcp).startupInfo);
    this.memory.opened(id, known !== undefined);
    this.modes.opened(reply);
    return reply;
  }

  private async load(sessionId: string): Promise<Fields> {
    const reply = await this.request('session/load', this.place, sessionId);
    const deadline = Date.now() + LONGEST_REPLAY_MS;
    for (let heard = -1; heard !== this.heard && Date.now() < deadline;) {
      heard = this.heard;
      await sleep(REPLAY_PAUSE_MS);
      // On a busy machine a pause proves nothing, unless the agent had the time to refuse a request meanwhile.
      if (this.launch.traits?.replaysLate) await this.peer.request('_ping', {}).catch(() => undefined);
    }
    return { ...reply, sessionId };
  }

  private async fork(): Promise<Fields | undefined> {
    const { point } = this.memory;
    const { fork, sessionMeta = {} } = this.launch.traits ?? {};
    return point && fork && this.forkOf(point.session, forks[fork].meta(point.anchor, sessionMeta));
  }

  private async forkOf(session: string, _meta: Fields | undefined): Promise<Fields> {
    const reply = await this.request('session/fork', { ...this.place, _meta }, session);
    const fork = this.launch.traits?.fork;
    return fork && forks[fork].needsLoad ? this.load(String(reply.sessionId)) : reply;
  }
}

/** Puts a failure that the gate can work around into the server's log. */
export function report(error: unknown): undefined {
  console.error(`Gate: ${messageOf(error)}`, error instanceof RpcError ? (error.data ?? '') : '');
}
