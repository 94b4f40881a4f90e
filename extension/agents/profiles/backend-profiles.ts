import type { Backend, Server } from '../../backends/backend';
import type { Backends } from '../../backends/backends';
import { log } from '../../common/log';
import type { Profile } from '../../protocol/agents';
import { findPreset } from '../acp/presets';
import { backendSecrets } from '../secrets/secrets';
import { isOurs } from '../store/server-profiles';
import { parseCommand } from './command-line';
import { blankProfile } from './profiles';

/** An agent that a server has of its own, such as one made in Canvas. We only ever read it. */
interface BackendProfile extends Profile {
  backend: string;
  /** With its backend's, for when one of ours has the same name. */
  fullName: string;
  /** That server's default. */
  active: boolean;
}

export const isBackendProfile = (profile: Profile): profile is BackendProfile => 'backend' in profile;

/** Lists the servers' own agents, and remembers them so that a picker need not wait. */
export class BackendProfiles {
  private readonly lists = new WeakMap<Server, BackendProfile[]>();

  constructor(private readonly backends: Backends) {}

  private connected(): Backend[] {
    return this.backends.all().filter(({ kind, server }) => server && kind !== 'container' && kind !== 'cloud');
  }

  known(): BackendProfile[] {
    return this.connected().flatMap(({ server }) => this.lists.get(server!) ?? []);
  }

  /** Asks one server again, or all that are connected. */
  async load(only?: Server): Promise<BackendProfile[]> {
    const ask = async ({ id, name, server }: Backend) => {
      try {
        const profiles = await listOn(server!, { id, name });
        this.lists.set(server!, profiles);
        return profiles;
      } catch (error) {
        log.warn(`Could not list the agents of ${name}`, error);
        return [];
      }
    };
    const backends = this.connected().filter(({ server }) => !only || server === only);
    return (await Promise.all(backends.map(ask))).flat();
  }
}

async function listOn({ client }: Server, backend: { id: string; name: string }): Promise<BackendProfile[]> {
  // Listing agents can seed a default one together with its model, so models are listed second.
  const agents = await client.agentProfiles.listAgentProfiles();
  const models = new Set((await client.profiles.listProfiles()).profiles.map(({ name }) => name));
  return agents.profiles.flatMap(({ id, name, agent_kind: kind, llm_profile_ref: model }) => {
    if (!id || isOurs(name) || (kind === 'openhands' && !models.has(model ?? ''))) return [];
    const active = id === agents.active_agent_profile_id;
    return [
      {
        ...blankProfile(),
        id,
        name,
        kind,
        model: model ?? undefined,
        backend: backend.id,
        fullName: `${name} (${backend.name})`,
        active,
      },
    ];
  });
}

/** Fills in what the list leaves out. Of the server's secrets it gets those that it names, and its own credentials. */
export async function withDetails(server: Server, listed: BackendProfile): Promise<BackendProfile> {
  const [{ profile }, secrets] = await Promise.all([
    server.client.agentProfiles.getAgentProfile(listed.name),
    backendSecrets(server),
  ]);
  const preset = profile.agent_kind === 'acp' ? findPreset(profile.acp_server) : undefined;
  const wanted = profile.secret_refs ?? preset?.credentials.map(({ variable }) => variable) ?? [];
  const common = { ...listed, secrets: secrets.map(({ name }) => name).filter((name) => wanted.includes(name)) };
  if (profile.agent_kind === 'openhands') return common;
  const typed = profile.acp_command ? parseCommand(profile.acp_command) : undefined;
  return {
    ...common,
    preset: preset?.id,
    command: typed && [...typed.command, ...(profile.acp_args ?? [])],
    env: typed?.env ?? {},
    model: profile.acp_model ?? undefined,
    mcpServers: profile.mcp_server_refs ?? undefined,
  };
}
