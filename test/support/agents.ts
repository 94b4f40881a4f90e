import { Agents } from '../../extension/agents/agents';
import type { Backends } from '../../extension/backends/backends';
import { LocalShell } from '../../extension/common/local-shell';
import { scriptedModel } from './model';
import { scratchFolder } from './scratch';
import { MemoryVault } from './vault';

/** The argument of the command `agentCanvas.addModel` that makes the scripted model the default. */
export async function scriptedModelValues() {
  const { llm } = await scriptedModel();
  const options = { num_retries: 0 };
  return { name: 'Scripted', model: llm.model, baseUrl: llm.base_url, apiKey: llm.api_key, options, default: true };
}

let shared: Promise<{ shell: LocalShell; vault: MemoryVault }> | undefined;

/**
 * Agents whose default, OpenHands, runs on the scripted model. All callers share one set of definitions, since a
 * server's store holds at most 50 profiles.
 */
export async function scriptedAgents(backends: Backends): Promise<Agents> {
  shared ??= (async () => {
    const uses = { shell: new LocalShell(scratchFolder()), vault: new MemoryVault() };
    const { apiKey, ...model } = await scriptedModelValues();
    await new Agents({ ...uses, backends }).savedModels.save({ ...model, keys: { api_key: apiKey } });
    return uses;
  })();
  return new Agents({ ...(await shared), backends });
}

/** Saves the scripted model under a name, at a dollar a call. */
export async function addPricedModel(agents: Agents, name: string) {
  const { apiKey, options, ...model } = await scriptedModelValues();
  const priced = { ...options, input_cost_per_token: 0.001, output_cost_per_token: 0 };
  await agents.savedModels.save({ ...model, name, default: false, options: priced, keys: { api_key: apiKey } });
}
