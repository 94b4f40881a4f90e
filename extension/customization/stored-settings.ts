import type { MCPServer } from '@openhands/typescript-client/clients';
import type { Server } from '../backends/backend';

interface Settings {
  agent_settings: { mcp_config?: Record<string, MCPServer & { enabled?: boolean }> };
  misc_settings?: {
    app_preferences?: { disabled_skills?: string[] };
    agent_canvas_vscode?: { hidden_mcp_words?: string[] };
  };
}

/** The parts of a backend's settings that this feature keeps. Credentials are starred out unless `withSecrets`. */
export async function storedSettings({ client }: Server, withSecrets = false) {
  const settings = await client.settings.getSettings(withSecrets ? { exposeSecrets: 'plaintext' } : {});
  const { agent_settings: agent, misc_settings: misc } = settings as Settings;
  return {
    mcp: new Map(Object.entries(agent.mcp_config ?? {})),
    disabledSkills: misc?.app_preferences?.disabled_skills ?? [],
    /** Hashes of the arguments and addresses that are known to hold a credential. */
    hiddenWords: misc?.agent_canvas_vscode?.hidden_mcp_words ?? [],
  };
}

export async function storeMisc({ client }: Server, diff: Settings['misc_settings']): Promise<void> {
  await client.settings.updateSettings({ misc_settings_diff: diff });
}

interface References {
  agent_kind: string;
  mcp_server_refs?: string[] | null;
  disabled_skills?: string[];
}

/** Saves the agent profiles for which `change` gives new fields. */
export async function changeProfiles(
  { client: { agentProfiles } }: Server,
  change: (profile: References) => Partial<Omit<References, 'agent_kind'>> | undefined,
): Promise<void> {
  const { profiles } = await agentProfiles.listAgentProfiles();
  await Promise.all(
    profiles.map(async ({ name }) => {
      const { profile } = await agentProfiles.getAgentProfile(name);
      const fields = change(profile);
      if (fields) await agentProfiles.saveAgentProfile(name, { ...profile, ...fields });
    }),
  );
}
