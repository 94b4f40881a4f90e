import * as l10n from '@vscode/l10n';
import { sandboxOf } from '../backends/containers/sandbox-shell';
import { CanvasError, hasCode } from '../common/errors';
import { randomId } from '../common/keys';
import { OnceEach } from '../common/once-each';
import type { Work } from '../common/work';
import type { ModelOffer } from '../protocol/agent-settings';
import { GateFolder } from './acp/gate-folder';
import { installPreset, requireNode } from './acp/install';
import { findPreset, type Preset } from './acp/presets';
import { acpRequest } from './acp/request';
import type { Variables } from './acp/variables';
import { accessOf, givenVariables } from './credentials/access';
import { ANTHROPIC_URL, OAUTH_TOKEN, refuseConflict } from './credentials/fields';
import { saysSignedIn, variableOf } from './credentials/login';
import { settingsFix } from './fixes';
import { offersOf, type Held, type Offered } from './held';
import { allowedMcpServers, replaceSecrets, type AcpLaunch, type Runtime, type Target } from './runtime';
import type { Secrets } from './secrets/secrets';
import type { Keys } from './store/keys';

/** The server gives an agent 90 s to start. */
const DISCOVERY_SECONDS = 120;

interface Discovery extends Offered {
  error: { detail: string } | null;
}

export class AcpRuntime implements Runtime {
  private readonly offers = new OnceEach<ModelOffer[]>();

  constructor(
    private readonly keys: Keys,
    private readonly secrets: Secrets,
  ) {}

  async launch(target: Target, options: { model?: string }, work?: Work): Promise<AcpLaunch> {
    const [program, mcp] = await Promise.all([this.program(target, work), allowedMcpServers(target)]);
    const settings = Object.keys(mcp).length ? { mcp_config: mcp } : undefined;
    return { ...program, kind: 'acp', model: options.model ?? target.profile.model, settings };
  }

  async refresh(target: Target, conversation: Held): Promise<undefined> {
    const folder = new GateFolder(target.server.shell, conversation.id);
    await replaceSecrets(target, conversation, await folder.renew(await this.variables(target)));
  }

  models(target: Target, work?: Work): Promise<ModelOffer[]> {
    const { server, profile, definitions } = target;
    return this.offers.get(server, { key: profile.id, version: definitions.revision }, () =>
      this.discover(target, work),
    );
  }

  /** Starts the agent behind a gate of its own, with no conversation. */
  private async discover(target: Target, work?: Work): Promise<ModelOffer[]> {
    const { server, profile } = target;
    const launch = { ...(await this.program(target, work)), kind: 'acp' as const };
    work?.report?.(l10n.t('Asking {0} for its models', profile.name));
    const id = `models-${randomId(8)}`;
    const folder = new GateFolder(server.shell, id).path;
    try {
      const request = await acpRequest({ server, id }, launch, { approvals: 'always', root: folder }, work);
      const found = await server.client.post<Discovery>('/api/acp/models', request, {
        timeoutSeconds: DISCOVERY_SECONDS,
      });
      if (!found.error) return offersOf(found);
      const message = l10n.t('{0} did not start: {1}', profile.name, found.error.detail);
      throw new CanvasError('agent-failed', message, { fix: settingsFix('agents', profile.id) });
    } catch (error) {
      if (!hasCode(error, 'http-404', 'http-405')) throw error;
      throw new CanvasError(
        'too-old',
        l10n.t('This backend lists an agent’s models only once a conversation has begun.'),
      );
    } finally {
      await server.shell.remove(folder);
    }
  }

  private async program(target: Target, work?: Work) {
    const { preset, command } = target.profile;
    const variables = await this.variables(target);
    return { preset, command: command ?? (await readyPreset(findPreset(preset)!, target, work)), ...variables };
  }

  private async variables({ definitions, profile, server }: Target): Promise<Variables> {
    const env = { ...profile.env };
    const secrets = {
      ...(await this.secrets.values(definitions, profile.secrets, server)),
      ...(await this.keys.of(definitions, profile.id)),
    };
    // The server blanks a secret's value out of all output, which would garble words such as "global".
    for (const { variable, kind } of findPreset(profile.preset)?.credentials ?? []) {
      if (kind !== 'setting' || !secrets[variable]) continue;
      env[variable] = secrets[variable];
      delete secrets[variable];
    }
    if (profile.preset === 'claude-code') {
      const inherited = async (name: string) => ((await variableOf(server.shell, name)) ? [name] : []);
      const names = [Object.keys({ ...env, ...secrets }), await inherited(OAUTH_TOKEN), await inherited(ANTHROPIC_URL)];
      refuseConflict(names.flat(), settingsFix('agents', profile.id));
    }
    await sandboxOf(server)?.admit(Object.values({ ...env, ...secrets }));
    return { env, secrets };
  }
}

async function readyPreset(preset: Preset, target: Target, work?: Work): Promise<string[]> {
  const sandbox = sandboxOf(target.server);
  // Elsewhere the agent must be downloaded before it can be asked, but a new container has no sign-in.
  if (sandbox) await requireAccess(preset, target, work);
  if (sandbox?.downloads) await installPreset(preset, sandbox.downloads, work);
  const command = await installPreset(preset, target.server.shell, work);
  // The Node on the PATH may be older than the one that it was downloaded with.
  await requireNode(preset, target.server.shell);
  if (!sandbox) await requireAccess(preset, target, work);
  return command;
}

/** Refuses only what is sure to fail: an agent may be set up in ways that we cannot see, such as its own files. */
async function requireAccess(preset: Preset, { definitions, profile, server }: Target, work?: Work): Promise<void> {
  const given = givenVariables(definitions, profile);
  if (Object.keys(profile.env).length || (await accessOf(preset, given, server.shell)).ready) return;
  if ((await saysSignedIn(preset, server.shell, work?.signal)) ?? server.shell.local) return;
  const message = server.shell.local
    ? l10n.t('{0} is not signed in, and has no key.', profile.name)
    : l10n.t('{0} needs a key or token here: your sign-in stays on your own machine.', profile.name);
  throw new CanvasError('not-set-up', message, { fix: settingsFix('agents', profile.id) });
}
