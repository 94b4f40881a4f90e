import * as l10n from '@vscode/l10n';
import { applyEdits, modify } from 'jsonc-parser';
import { limits } from '../../../config/defaults.json';
import type { Server } from '../../backends/backend';
import { CanvasError, hasCode, messageOf } from '../../common/errors';
import type { Work } from '../../common/work';
import type { ApprovalMode } from '../../protocol/conversation';
import { gateFiles, PLAN_MODE } from '../../protocol/gate';
import type { AcpLaunch } from '../runtime';
import { GateFolder } from './gate-folder';
import { findPreset, presets, type Preset } from './presets';

/** The fields of the create request that run the program behind the gate. */
export async function acpRequest(
  target: { server: Server; id: string },
  launch: AcpLaunch,
  { approvals, root, plan }: { approvals: ApprovalMode; root: string; plan?: boolean },
  work?: Work,
): Promise<Record<string, unknown>> {
  const preset =
    findPreset(launch.preset) ?? presets.find(({ recognisedBy }) => recognisedBy.test(launch.command.join(' ')));
  const gate = await target.server.companion('gate', work).catch((cause: unknown) => {
    if (!hasCode(cause, 'no-node')) throw cause;
    if (approvals === 'never' && !plan) return undefined;
    const message = l10n.t('{0} Without it, this agent can only run under “Never ask”.', messageOf(cause));
    throw new CanvasError('no-node', message, { cause });
  });
  if (!gate) return request(launch, preset, launch.command, { ...launch.env, ...launch.secrets });

  const isAmended = ([name]: [string, string]) => name === preset?.amendedByServer;
  const env = Object.entries(askingEnv(launch.env, preset));
  const folder = new GateFolder(target.server.shell, target.id);
  await Promise.all([
    folder.recordSecrets(launch.secrets),
    folder.file(gateFiles.launch).write({
      root,
      env: Object.fromEntries(env.filter((entry) => !isAmended(entry))),
      withheld: othersCredentials(launch, preset),
      traits: preset && { ...preset.traits, askingMode: preset.asking.mode },
    }),
    folder.file(gateFiles.approvals).write(approvals),
    plan && folder.file(gateFiles.mode).write(PLAN_MODE),
  ]);
  // The server itself reads a preset's key and address, to sign the agent in.
  const forServer = env.filter(([name]) =>
    preset?.credentials.some(({ variable, kind }) => variable === name && kind !== 'setting'),
  );
  const command = [...gate, folder.path, ...launch.command];
  return request(launch, preset, command, {
    ...Object.fromEntries([...forServer, ...env.filter(isAmended)]),
    ...launch.secrets,
  });
}

function request(launch: AcpLaunch, preset: Preset | undefined, command: string[], secrets: Record<string, string>) {
  return {
    agent_settings: {
      agent_kind: 'acp',
      acp_server: preset?.id ?? 'custom',
      acp_command: command,
      acp_model: launch.model,
      acp_session_mode: preset?.asking.mode,
      acp_prompt_timeout: limits.acpSilenceSeconds,
      ...launch.settings,
    },
    secrets: Object.fromEntries(
      Object.entries(secrets).map(([name, value]) => [name, { kind: 'StaticSecret', value }]),
    ),
  };
}

function askingEnv(own: Record<string, string>, preset: Preset | undefined): Record<string, string> {
  const env = { ...preset?.asking.env, ...own };
  if (!preset?.setting) return env;
  const { variable, path, value } = preset.setting;
  const json = env[variable] ?? '{}';
  return { ...env, [variable]: applyEdits(json, modify(json, path, value, {})) };
}

/** The agent inherits the server's environment, which is the user's and may hold the keys of other agents. */
function othersCredentials(launch: AcpLaunch, preset: Preset | undefined): string[] {
  const own = new Set([...Object.keys(launch.secrets), ...(preset?.credentials ?? []).map(({ variable }) => variable)]);
  return presets
    .flatMap(({ credentials }) => credentials)
    .flatMap(({ variable, kind }) => (kind === 'url' || kind === 'setting' || own.has(variable) ? [] : variable));
}
