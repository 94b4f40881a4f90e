import { installPreset } from '../../../extension/agents/acp/install';
import { presets } from '../../../extension/agents/acp/presets';
import { LocalShell } from '../../../extension/common/local-shell';

/** Downloads the real agents, by the code that downloads them for users. */
export default async function installAgents() {
  await Promise.all(presets.map((preset) => installPreset(preset, new LocalShell())));
}
