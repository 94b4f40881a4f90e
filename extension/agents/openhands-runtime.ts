import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import { randomId, sha256 } from '../common/keys';
import type { Model } from '../protocol/agents';
import { settingsFix, setUpFix } from './fixes';
import type { Held } from './held';
import type { Llm } from './models/check';
import { findModel, type Models } from './models/models';
import { isBackendProfile } from './profiles/backend-profiles';
import { forServer, picksModelAtLaunch, PLANNER, profileFields } from './profiles/server-form';
import { asSources, replaceSecrets, type LastStep, type OpenHandsLaunch, type Runtime, type Target } from './runtime';

import type { Secrets } from './secrets/secrets';
import { isOurs, ServerProfiles, storedId, storedName } from './store/server-profiles';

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
      ...(picksModelAtLaunch(server) && { agent_launch_additions: { llm_profile_ref: model } }),
      secrets: asSources(secrets, definitions),
    };
    return { kind: 'openhands', request };
  }

  async refresh(target: Target, conversation: Held): Promise<LastStep | undefined> {
    const { definitions, profile, server } = target;
    const secrets = await this.secrets.values(definitions, profile.secrets, server);
    await replaceSecrets(target, conversation, secrets);
    const id = storedId(definitions, conversation.agent.llm?.usage_id?.slice(USAGE.length) ?? '');
    // Deleting a model and adding another is one way to fix a key.
    const model = id && (definitions.models.find((saved) => saved.id === id) ?? modelOf(target));
    if (!model) return undefined;
    const llm = await this.llm(target, model);
    return async ({ isCounted }) => {
      await server.client.conversations.switchLLM(conversation.id, isCounted ? llm : interim(llm));
      // Another window may since have pointed the conversation at its own editor.
      return isCounted && model.source !== 'editor';
    };
  }

  async models({ definitions, profile, server }: Target): Promise<{ id: string; label: string }[]> {
    const theirs = isBackendProfile(profile) ? (await server.client.profiles.listProfiles()).profiles : [];
    const ours = definitions.models.filter(({ source }) => source !== 'editor' || server.shell.local);
    return [...theirs.filter(({ name }) => !isOurs(name)), ...ours].map(({ name }) => ({ id: name, label: name }));
  }

  async switchModel(target: Target, conversation: string, wanted: string): Promise<void> {
    const { client } = target.server;
    if (!(await this.isBackendModel(target, wanted))) {
      return client.conversations.switchLLM(conversation, interim(await this.llm(target, modelOf(target, wanted))));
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
    const takesAnyModel = picksModelAtLaunch(server);
    if (isBackendProfile(profile) && !plan && (takesAnyModel || model === profile.model)) return profile.id;
    const fields = isBackendProfile(profile)
      ? (await server.client.agentProfiles.getAgentProfile(profile.name)).profile
      : await profileFields(target);
    const variants = [plan && 'plan', this.ahead && 'ahead', !takesAnyModel && digest(model)];
    const stored = { ...fields, ...(plan && PLANNER), llm_profile_ref: model };
    return this.store.saveAgent(
      server,
      storedName(definitions, profile.id, ...variants),
      definitions.revision,
      forServer(server, stored),
    );
  }
}

/**
 * A server that is not ours never counts what a model costs if it got that model before it had loaded the agent. So a
 * model gets its lasting name only after a message, which loads the agent.
 */
const interim = (llm: Llm): Llm => ({ ...llm, usage_id: `${String(llm.usage_id)}.interim` });

const digest = (text: string) => sha256(text).slice(0, 4);

/** The model that was asked for, or else the profile's, or else the default. */
export function modelOf({ definitions, profile }: Omit<Target, 'server'>, wanted?: string): Model {
  const { models } = definitions;
  const model = wanted ? findModel(definitions, wanted) : (models.find(({ id }) => id === profile.model) ?? models[0]);
  if (model) return model;
  throw wanted
    ? new CanvasError('unknown-model', l10n.t('There is no model “{0}”.', wanted), { fix: settingsFix('models') })
    : new CanvasError('not-set-up', l10n.t('{0} has no model yet.', profile.name), { fix: setUpFix(profile.id) });
}
