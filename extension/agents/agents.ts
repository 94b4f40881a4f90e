import type { Backend, Server } from '../backends/backend';
import type { Backends } from '../backends/backends';
import type { Event } from '../common/events';
import type { Shell } from '../common/shell';
import type { Vault } from '../common/vault';
import type { Work } from '../common/work';

import type { AgentChoice } from '../protocol/conversation';
import { AcpRuntime } from './acp-runtime';
import { definitionsFor } from './ahead';
import { Given } from './given';
import { heldBy, isAcp, offersOf } from './held';
import { Models, type EditorModels } from './models/models';
import { modelOf, OpenHandsRuntime } from './openhands-runtime';
import { isBackendProfile, withDetails } from './profiles/backend-profiles';
import { findProfile, Profiles } from './profiles/profiles';
import { Roster, type Agent } from './profiles/roster';
import type { AcpLaunch, OpenHandsLaunch, Runtime, Target } from './runtime';
import { Secrets } from './secrets/secrets';
import { slotsOf, type Definitions } from './store/definitions';
import { Keys } from './store/keys';
import { Registry } from './store/registry';

export type { AcpLaunch, Agent, OpenHandsLaunch };

/** An agent made ready for a process that has no vault. It is plain JSON, and holds no key. */
export interface PreparedAgent {
  /** Its name, to show. */
  name: string;
  /** For `Task.agent`. It outlasts a change of name or of the default. */
  choice: AgentChoice;
  definitions: Definitions;
}

interface Uses {
  shell: Shell;
  backends: Backends;
  vault?: Vault;
  editorModels?: EditorModels;
  /** In place of a vault. Its keys are read from `backends.managed`, which must be the server it was prepared on. */
  prepared?: PreparedAgent;
}

/** The agents that the user can run, and what it takes to start one on a server. */
export class Agents {
  readonly onDidChange: Event;
  readonly registry: Registry;
  readonly keys: Keys;
  readonly roster: Roster;
  readonly profiles: Profiles;
  readonly savedModels: Models;
  readonly secrets: Secrets;
  private readonly runtimes: { openhands: Runtime & Pick<OpenHandsRuntime, 'switchModel'>; acp: Runtime };
  private readonly given = new Given();

  constructor({ shell, backends, vault, editorModels, prepared }: Uses) {
    this.registry = new Registry(shell, vault, prepared?.definitions);
    this.onDidChange = this.registry.onDidChange;
    this.keys = new Keys(this.registry, backends.managed);
    this.roster = new Roster(shell, backends);
    this.profiles = new Profiles(this.registry, this.keys);
    this.savedModels = new Models(this.registry, this.keys, editorModels);
    this.secrets = new Secrets(this.registry, this.keys);
    this.runtimes = {
      openhands: new OpenHandsRuntime(this.savedModels, this.secrets, Boolean(prepared)),
      acp: new AcpRuntime(this.keys, this.secrets),
    };
  }

  /** The default comes first. Needs no server. */
  async list(): Promise<Agent[]> {
    return this.roster.list(await this.registry.read());
  }

  /**
   * The default when nothing is chosen. Throws, with a fix, when it is unknown or not set up. Needs no server, but
   * connects to the backend `on` when that may have the agent of its own.
   */
  async resolve(choice?: AgentChoice, on?: Backend): Promise<Agent> {
    const definitions = await this.registry.read();
    const server = on && (async () => (on.kind === 'managed' || on.kind === 'container' ? on.server : on.connect()));
    const profile = await this.roster.choose(definitions, choice, server);
    if (profile.kind === 'openhands' && !isBackendProfile(profile)) modelOf({ definitions, profile });
    return this.roster.describe(definitions, profile);
  }

  /** Downloads the agent and fills the server's store as needed. Naming the conversation spares its first `refresh`. */
  async launch(
    choice: AgentChoice | undefined,
    server: Server,
    options: { model?: string; plan?: boolean; conversation?: string },
    work?: Work,
  ): Promise<AcpLaunch | OpenHandsLaunch> {
    const target = await this.target(choice, server);
    const launch = await this.runtimes[target.profile.kind].launch(target, options, work);
    const { models, revision } = target.definitions;
    const lasts = launch.kind === 'acp' || models.every(({ source }) => source !== 'editor');
    if (options.conversation && lasts) this.given.atLaunch(options.conversation, revision);
    return launch;
  }

  /**
   * Called before each run: gives the conversation credentials that have changed. Costs nothing when none have.
   * One without a `checkout` was started by another client, and keeps its own. Call the result after any message.
   */
  async refresh(agent: string, server: Server, { id, checkout }: { id: string; checkout?: string }) {
    const definitions = await this.registry.read();
    const profile = findProfile(definitions, agent);
    if (!profile || !checkout || this.given.isCurrent(id, definitions.revision, server)) return undefined;
    const held = await heldBy(server, id);
    const lastStep = await this.runtimes[profile.kind].refresh({ definitions, profile, server }, held);
    return async (state: { isCounted: boolean }) => {
      if ((await lastStep?.(state)) ?? true) this.given.later(id, definitions.revision, server);
    };
  }

  async models(agent: string, server: Server, work?: Work): Promise<{ id: string; label: string }[]> {
    const target = await this.target(agent, server);
    return this.runtimes[target.profile.kind].models(target, work);
  }

  /** An ACP agent that is running has already said which models it has, and need not be started again to ask. */
  async modelsOf(
    { id, agent }: { id: string; agent: string },
    server: Server,
  ): Promise<{ id: string; label: string }[]> {
    const held = await heldBy(server, id);
    const known = offersOf(held);
    if (known.length) return known;
    return isAcp(held) && !findProfile(await this.registry.read(), agent) ? [] : this.models(agent, server);
  }

  async switchModel(agent: string, server: Server, conversation: string, model: string): Promise<void> {
    if (isAcp(await heldBy(server, conversation)))
      return server.client.conversations.switchAcpModel(conversation, model);
    await this.runtimes.openhands.switchModel(await this.target(agent, server), conversation, model);
    this.given.forget(conversation);
  }

  /** Downloads the agent, proves that it can start, and puts its keys in the server's encrypted store. */
  async prepare(
    choice: AgentChoice | undefined,
    server: Server,
    options: { model?: string } = {},
    work?: Work,
  ): Promise<PreparedAgent> {
    const target = await this.target(choice, server);
    const { profile } = target;
    const definitions = definitionsFor(target, options.model);
    await this.runtimes[profile.kind].launch(target, options, work);
    await this.keys.copyTo(server, () => slotsOf(definitions));
    return {
      name: (await this.roster.describe(target.definitions, profile)).name,
      choice: typeof choice === 'object' ? choice : profile.id,
      definitions,
    };
  }

  private async target(choice: AgentChoice | undefined, server: Server): Promise<Target> {
    const definitions = await this.registry.read();
    const profile = await this.roster.choose(definitions, choice, async () => server);
    if (!isBackendProfile(profile)) return { definitions, profile, server };
    // Its secrets are the server's own, even where we have one of the same name.
    return { definitions: { ...definitions, secrets: [] }, profile: await withDetails(server, profile), server };
  }
}
