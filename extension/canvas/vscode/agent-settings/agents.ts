import * as l10n from '@vscode/l10n';
import { join } from 'shlex';
import { presets } from '../../../agents/acp/presets';
import { allProfiles, isBuiltIn } from '../../../agents/profiles/profiles';
import { agentChoices, backendOptions, saveBackendOptions } from '../../../agents/schema';
import { isPlain, keyFields, type Definitions } from '../../../agents/store/definitions';
import { pickProfile } from '../../../agents/vscode/pick';
import { signIn } from '../../../agents/vscode/sign-in';
import { confirm } from '../../../backends/vscode/prompts';
import { withProgress } from '../../../common/vscode/commands';
import type { AgentsHost } from '../../../protocol/agent-settings';

import type { Services } from '../../services';
import type { Connect } from './connect';

export function agentsHost({ agents, backends }: Services, connect: Connect): AgentsHost {
  /** One that only another browser has is left out, and so stays as it is when the form is saved. */
  async function plainCredentials(definitions: Definitions, owner: string) {
    const plain: Record<string, string> = {};
    for (const field of keyFields(definitions, owner)) {
      const value = isPlain({ owner, field }) && (await agents.registry.fromVault(definitions, { owner, field }));
      if (value) plain[field] = value;
    }
    return plain;
  }

  return {
    async agents(id) {
      const backend = backends.get(id);
      const [definitions, shell] = await Promise.all([agents.registry.read(), backend.shell()]);
      const preferred = await agents.roster.preferred(definitions);
      const views = allProfiles(definitions).map(async (profile) => ({
        ...profile,
        command: profile.command && join(profile.command),
        stored: keyFields(definitions, profile.id),
        builtIn: isBuiltIn(profile.id),
        edited: definitions.profiles.includes(profile),
        isDefault: profile.id === preferred?.id,
        access: await agents.roster.access(definitions, profile, shell),
        plain: await plainCredentials(definitions, profile.id),
      }));
      return {
        agents: await Promise.all(views),
        presets: presets.map(({ id, name, credentials }) => ({ id, name, credentials })),
        canSignIn: shell.local,
      };
    },
    async backendAgents(id) {
      const { server } = backends.get(id);
      return server ? (await agents.roster.backendProfiles.load(server)).map(({ name }) => name) : [];
    },
    agentChoices: async (backend) => agentChoices(await connect(backend)),
    async agentModels(backend, id) {
      const server = await connect(backend);
      return withProgress(l10n.t('Finding models'), (work) => agents.models(id, server, work));
    },
    testAgent: async (backend, draft) => agents.profiles.test(draft, await connect(backend)),
    saveAgent: (draft) => agents.profiles.save(draft),
    makeDefaultAgent: (id) => agents.profiles.makeDefault(id),
    async deleteAgent(id, name) {
      const detail = l10n.t('Its settings and saved credentials are deleted. Its conversations stay.');
      if (isBuiltIn(id)) await confirm(l10n.t('Reset “{0}”?', name), detail, l10n.t('Reset'));
      else await confirm(l10n.t('Delete “{0}”?', name), detail, l10n.t('Delete'));
      await agents.profiles.delete(id);
    },
    signIn: async (id) => signIn(agents, backends, (await pickProfile(agents, id))!),
    backendOptions: async (backend) => backendOptions(await connect(backend)),
    saveBackendOptions: async (backend, values) => saveBackendOptions(await connect(backend), values),
  };
}
