import type { Server } from '../backends/backend';
import type { Work } from '../common/work';
import { storedSettings } from '../customization/stored-settings';
import type { Profile } from '../protocol/agents';
import type { Held } from './held';
import type { Definitions } from './store/definitions';

/** How to start an ACP program. The gate goes around it. */
export interface AcpLaunch {
  kind: 'acp';
  /** The id of its preset; absent for a custom command. */
  preset?: string;
  command: string[];
  /** Settings that are not secret. */
  env: Record<string, string>;
  /** Its credentials, and the secrets that its profile names, by variable. */
  secrets: Record<string, string>;
  model?: string;
  /** More fields for the ACP agent's settings, such as `mcp_config`. */
  settings?: Record<string, unknown>;
}

export interface OpenHandsLaunch {
  kind: 'openhands';
  /** Fields for the create request: the profile, the model and secrets. */
  request: Record<string, unknown>;
}

/** One agent on one server. */
export interface Target {
  definitions: Definitions;
  profile: Profile;
  server: Server;
}

/**
 * To take just before the run. `isCounted` says that the server would count the cost of a model that it got now.
 * Resolves to whether the credentials then hold until the definitions change.
 */
export type LastStep = (state: { isCounted: boolean }) => Promise<boolean>;

/** What differs between kinds of agent. */
export interface Runtime {
  launch(
    target: Target,
    options: { model?: string; plan?: boolean },
    work?: Work,
  ): Promise<AcpLaunch | OpenHandsLaunch>;
  /** Gives a conversation the current credentials, and resolves to any last step that is needed for that. */
  refresh(target: Target, conversation: Held): Promise<LastStep | undefined>;
  models(target: Target, work?: Work): Promise<{ id: string; label: string }[]>;
}

export function asSources(secrets: Record<string, string>, { secrets: known }: Definitions) {
  const describe = (name: string) => known.find((secret) => secret.name === name)?.description;
  return Object.fromEntries(
    Object.entries(secrets).map(([name, value]) => [
      name,
      { kind: 'StaticSecret' as const, value, description: describe(name) },
    ]),
  );
}

/** Gives a conversation its secrets. The server cannot remove one that the profile has lost, so that one is emptied. */
export async function replaceSecrets(
  { server, definitions, profile }: Target,
  held: Held,
  secrets: Record<string, string>,
) {
  const ours = (definitions.everGiven[profile.id] ?? []).filter((name) => held.secret_registry?.secret_sources?.[name]);
  const sources = asSources({ ...Object.fromEntries(ours.map((name) => [name, ''])), ...secrets }, definitions);
  if (Object.keys(sources).length) await server.client.conversations.updateSecrets(held.id, { secrets: sources });
}

/** The server's MCP servers that a profile allows, with their secrets. */
export async function allowedMcpServers({ server, profile: { mcpServers } }: Target): Promise<Record<string, unknown>> {
  if (mcpServers?.length === 0) return {};
  const all = [...(await storedSettings(server, true)).mcp];
  return Object.fromEntries(all.filter(([name]) => mcpServers?.includes(name) ?? true));
}
