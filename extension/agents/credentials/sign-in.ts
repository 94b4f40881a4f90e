import type { Shell } from '../../common/shell';
import { commandOf } from '../acp/install';
import type { Preset } from '../acp/presets';

/** How an agent signs in by a code, where a browser cannot be sent back to a port of its machine. */
const BY_CODE: Record<string, { args?: string[]; env?: Record<string, string> }> = {
  codex: { args: ['--device-auth'] },
  'gemini-cli': { env: { NO_BROWSER: 'true' } },
};

export function signInCommand(preset: Preset, shell: Shell, isRemote: boolean) {
  const { args = [], env = {} } = (isRemote && BY_CODE[preset.id]) || {};
  return { command: [...commandOf(preset, preset.login, shell), ...args], env };
}
