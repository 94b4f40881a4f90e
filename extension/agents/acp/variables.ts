import { applyEdits, modify } from 'jsonc-parser';
import type { AcpLaunch } from '../runtime';
import { presets, type Preset } from './presets';

export type Variables = Pick<AcpLaunch, 'env' | 'secrets'>;

/** Shares an agent's variables out: the gate sets `env` and drops `withheld`, and the server keeps `held` as secrets. */
export function divide({ env: own, secrets }: Variables, preset: Preset | undefined) {
  const env = askingEnv(own, preset);
  // The server itself reads a preset's key and address, to sign the agent in.
  const forServer = Object.entries(env).filter(([name]) =>
    preset?.credentials.some(({ variable, kind }) => variable === name && kind !== 'setting'),
  );
  return { env, withheld: othersCredentials(secrets, preset), held: { ...Object.fromEntries(forServer), ...secrets } };
}

function askingEnv(own: Record<string, string>, preset: Preset | undefined): Record<string, string> {
  const env = { ...preset?.asking.env, ...own };
  if (!preset?.setting) return env;
  const { variable, path, value } = preset.setting;
  const json = env[variable] ?? '{}';
  return { ...env, [variable]: applyEdits(json, modify(json, path, value, {})) };
}

/** The agent inherits the server's environment, which is the user's and may hold the keys of other agents. */
function othersCredentials(secrets: Record<string, string>, preset: Preset | undefined): string[] {
  const own = new Set([...Object.keys(secrets), ...(preset?.credentials ?? []).map(({ variable }) => variable)]);
  return presets
    .flatMap(({ credentials }) => credentials)
    .flatMap(({ variable, kind }) => (kind === 'url' || kind === 'setting' || own.has(variable) ? [] : variable));
}
