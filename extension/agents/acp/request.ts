import * as l10n from '@vscode/l10n';
import { limits } from '../../../config/defaults.json';
import type { Server } from '../../backends/backend';
import { CanvasError, hasCode, messageOf } from '../../common/errors';
import type { Work } from '../../common/work';
import type { ApprovalMode } from '../../protocol/conversation';
import { gateFiles, PLAN_MODE } from '../../protocol/gate';
import type { AcpLaunch } from '../runtime';
import { GateFolder } from './gate-folder';
import { findPreset, presets, type Preset } from './presets';
import { divide } from './variables';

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

  const { held, ...variables } = divide(launch, preset);
  const folder = new GateFolder(target.server.shell, target.id);
  const traits = preset && { ...preset.traits, askingMode: preset.asking.mode };
  await Promise.all([
    folder.recordSecrets(held),
    folder.file(gateFiles.launch).write({ root, ...variables, preset: preset?.id, traits }),
    folder.file(gateFiles.approvals).write(approvals),
    plan && folder.file(gateFiles.mode).write(PLAN_MODE),
  ]);
  return request(launch, preset, [...gate, folder.path, ...launch.command], held);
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
