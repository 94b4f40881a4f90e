import type { Server } from '../../backends/backend';
import { OnceEach } from '../../common/once-each';
import { storedSettings } from '../../customization/stored-settings';
import type { Llm } from '../models/check';
import { allProfiles } from '../profiles/profiles';
import type { Definitions } from './definitions';
import type { Registry } from './registry';

const PREFIX = 'vscode.';

/** Whether some installation of this extension made a server's profile. */
export const isOurs = (name: string) => name.startsWith(PREFIX);

/** A definition's name in a server's store. `variants` tell apart several forms of one definition. */
export function storedName({ installation }: Definitions, id: string, ...variants: (string | false)[]): string {
  return PREFIX + [installation, id, ...variants.filter(Boolean)].join('.');
}

/** The id in a name that `storedName` made for this installation. */
export function storedId({ installation }: Definitions, name: string): string | undefined {
  return name.startsWith(`${PREFIX}${installation}.`) ? name.split('.')[2] : undefined;
}

/** Fills servers' stores with profiles, and remembers what each already has. */
export class ServerProfiles {
  private readonly written = new OnceEach<string>();

  saveModel(server: Server, name: string, version: string, llm: () => Promise<Llm>): Promise<string> {
    return this.written.get(server, { key: `model ${name}`, version }, async () => {
      await server.client.profiles.saveProfile(name, { llm: await llm() });
      return name;
    });
  }

  /** Gives the profile's id. */
  saveAgent(server: Server, name: string, version: string, fields: object): Promise<string> {
    return this.written.get(server, { key: `agent ${name}`, version: version + JSON.stringify(fields) }, async () => {
      const { disabledSkills } = await storedSettings(server);
      const profile = { disabled_skills: disabledSkills, ...fields, agent_kind: 'openhands' as const };
      await server.client.agentProfiles.saveAgentProfile(name, profile);
      return (await server.client.agentProfiles.getAgentProfile(name)).profile.id;
    });
  }
}

/** Takes out of a server's store the profiles whose definitions were deleted, and so their keys. */
export async function removeDeletedProfiles({ client }: Server, registry: Registry): Promise<void> {
  const [agents, models] = await Promise.all([
    client.agentProfiles.listAgentProfiles(),
    client.profiles.listProfiles(),
  ]);
  const definitions = await registry.read();
  const ids = new Set([...allProfiles(definitions), ...definitions.models].map(({ id }) => id));
  const isDeleted = (name: string) => {
    const id = storedId(definitions, name);
    return id !== undefined && !ids.has(id);
  };
  for (const { name, llm_profile_ref: model } of agents.profiles) {
    const orphaned = storedId(definitions, name) && isDeleted(model ?? '');
    if (isDeleted(name) || orphaned) await client.agentProfiles.deleteAgentProfile(name);
  }
  for (const { name } of models.profiles) if (isDeleted(name)) await client.profiles.deleteProfile(name);
}
