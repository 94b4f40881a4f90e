import type { Server } from '../../backends/backend';
import { hasCode } from '../../common/errors';
import { checkLlm } from '../models/check';
import { variableOf } from './login';

/** A cheap model to ask for each kind of key, the variable of its base URL, and the path that the agent adds to that. */
const PROBES = [
  { key: 'ANTHROPIC_API_KEY', url: 'ANTHROPIC_BASE_URL', path: '', model: 'anthropic/claude-haiku-4-5' },
  { key: 'OPENAI_API_KEY', url: 'OPENAI_BASE_URL', path: '', model: 'openai/gpt-4.1-mini' },
  { key: 'GEMINI_API_KEY', url: 'GEMINI_BASE_URL', path: '/v1beta', model: 'gemini/gemini-2.5-flash' },
];

/** Tries an agent's API key with its provider. Resolves to whether it had one, and the provider took it. */
export async function checkCredentials(server: Server, credentials: Record<string, string>): Promise<boolean> {
  const probe = PROBES.find(({ key }) => credentials[key]);
  if (!probe) return false;
  const base = credentials[probe.url] ?? (await variableOf(server.shell, probe.url));
  try {
    await checkLlm(server, {
      model: probe.model,
      api_key: credentials[probe.key],
      base_url: base && base + probe.path,
    });
    return true;
  } catch (error) {
    // A gateway or a plan that lacks this model says nothing about the key.
    if (hasCode(error, 'model-failed')) return false;
    throw error;
  }
}
