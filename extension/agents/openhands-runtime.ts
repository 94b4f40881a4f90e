import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import type { Model } from '../protocol/agents';
import { settingsFix, setUpFix } from './fixes';
import type { Llm } from './models/check';
import { findModel, type Models } from './models/models';
import { isBackendProfile } from './profiles/backend-profiles';
import {
  allowedMcpServers,
  asSources,
  replaceSecrets,
  type OpenHandsLaunch,
  type Held,
  type Runtime,
  type Target,
} from './runtime';
import { nested } from './schema';
import type { Secrets } from './secrets/secrets';
import { randomId } from './store/definitions';
import { isOurs, ServerProfiles, storedId, storedName } from './store/server-profiles';

const PLANNER = {
  tools: ['glob', 'grep', 'planning_file_editor'].map((name) => ({ name })),
  persona: [
    'You plan changes to software, and make none. Read the code that the task touches before you decide anything.',
    'Ask the user when the goal is unclear. Then write the plan to .agents_tmp/PLAN.md with the planning_file_editor',
    'tool: the goal, the files involved, numbered steps that another engineer could follow without this conversation,',
    'and how to test the result. End with a summary of a few lines.',
  ].join(' '),
};

/** How the server's own switch of profiles marks a conversation's model. We follow it, and so can read either. */
const USAGE = 'profile:';

export class OpenHandsRuntime implements Runtime {
  private readonly store = new ServerProfiles();

  /** With `ahead`, profiles get names of their own: definitions prepared earlier must not replace newer ones. */
  constructor(
    private readonly userModels: Models,
    private readonly secrets: Secrets,
    private readonly ahead: boolean,
  ) {}

  async launch(target: Target, options: { model?: string; plan?: boolean }): Promise<OpenHandsLaunch> {
    const { definitions, profile, server } = target;
    const secrets = await this.secrets.values(definitions, profile.secrets, server);
    const model = await this.storeModel(target, options.model);
    const request = {
      agent_profile_id: await this.storeAgent(target, model, options.plan ?? false),
      agent_launch_additions: { llm_profile_ref: model },
      secrets: asSources(secrets, definitions),
    };
    return { kind: 'openhands', request };
  }

  async refresh(target: Target, conversation: Held): Promise<boolean> {
    const { definitions, profile, server } = target;
    const secrets = await this.secrets.values(definitions, profile.secrets, server);
    await replaceSecrets(target, conversation, secrets);
    const id = storedId(definitions, conversation.agent.llm?.usage_id?.slice(USAGE.length) ?? '');
    // Deleting a model and adding another is one way to fix a key.
    const model = id && (definitions.models.find((saved) => saved.id === id) ?? modelOf(target));
    if (!model) return true;
    await server.client.conversations.switchLLM(conversation.id, await this.llm(target, model));
    // Another window may since have pointed the conversation at its own editor.
    return model.source !== 'editor';
  }

  async models({ definitions, profile, server }: Target): Promise<{ id: string; label: string }[]> {
    const theirs = isBackendProfile(profile) ? (await server.client.profiles.listProfiles()).profiles : [];
    const ours = definitions.models.filter(({ source }) => source !== 'editor' || server.shell.local);
    return [...theirs.filter(({ name }) => !isOurs(name)), ...ours].map(({ name }) => ({ id: name, label: name }));
  }

  async switchModel(target: Target, conversation: string, wanted: string): Promise<void> {
    const { client } = target.server;
    if (!(await this.isBackendModel(target, wanted))) {
      return client.conversations.switchLLM(conversation, await this.llm(target, modelOf(target, wanted)));
    }
    // A plain switch of profiles would stop the streaming.
    const { config } = await client.profiles.getProfile(wanted, { exposeSecrets: 'encrypted' });
    await client.conversations.switchLLM(conversation, { ...(config as Llm), stream: true, usage_id: USAGE + wanted });
  }

  private async isBackendModel({ profile, server }: Target, wanted: string): Promise<boolean> {
    if (!isBackendProfile(profile)) return false;
    return (await server.client.profiles.listProfiles()).profiles.some(({ name }) => name === wanted);
  }

  private async llm({ definitions, server }: Target, model: Model): Promise<Llm> {
    const llm = await this.userModels.llm(definitions, model, server);
    return { ...llm, usage_id: USAGE + storedName(definitions, model.id) };
  }

  private async storeModel(target: Target, wanted?: string): Promise<string> {
    const { definitions, profile, server } = target;
    if (isBackendProfile(profile) && (!wanted || (await this.isBackendModel(target, wanted)))) {
      return wanted ?? profile.model!;
    }
    const model = modelOf(target, wanted);
    const version = model.source === 'editor' ? randomId(8) : definitions.revision;
    const name = storedName(definitions, model.id, this.ahead && 'ahead');
    return this.store.saveModel(server, name, version, () => this.llm(target, model));
  }

  private async storeAgent(target: Target, model: string, plan: boolean): Promise<string> {
    const { definitions, profile, server } = target;
    if (isBackendProfile(profile) && !plan) return profile.id;
    const fields = isBackendProfile(profile)
      ? (await server.client.agentProfiles.getAgentProfile(profile.name)).profile
      : {
          ...nested(profile.options),
          tools: profile.tools?.map((name) => ({ name })),
          persona: profile.persona,
          system_message_suffix: profile.instructions,
          // The server refuses a name that it lacks, and each backend has its own servers.
          mcp_server_refs: profile.mcpServers && Object.keys(await allowedMcpServers(target)),
        };
    const name = storedName(definitions, profile.id, plan && 'plan', this.ahead && 'ahead');
    return this.store.saveAgent(server, name, definitions.revision, {
      ...fields,
      llm_profile_ref: model,
      // An MCP server's tools could change things, which a planner must not.
      ...(plan && { ...PLANNER, mcp_server_refs: [] }),
    });
  }
}

/** The model that was asked for, or else the profile's, or else the default. */
export function modelOf({ definitions, profile }: Omit<Target, 'server'>, wanted?: string): Model {
  const { models } = definitions;
  const model = wanted ? findModel(definitions, wanted) : (models.find(({ id }) => id === profile.model) ?? models[0]);
  if (model) return model;
  throw wanted
    ? new CanvasError('unknown-model', l10n.t('There is no model “{0}”.', wanted), { fix: settingsFix('models') })
    : new CanvasError('not-set-up', l10n.t('{0} has no model yet.', profile.name), { fix: setUpFix(profile.id) });
}
