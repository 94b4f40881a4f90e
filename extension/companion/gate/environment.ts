import type { Launch } from '../../protocol/gate';

/** The keys of the server and the automation service, and what tells an editor's program to act as Node. */
const OURS = /^(OH_|OPENHANDS_|SESSION_API_KEY$|ELECTRON_RUN_AS_NODE$)/i;

/** The agent's environment. The gate's own is the server's, with the conversation's secrets as they were at its start. */
export function environment({ env, withheld }: Launch, renewed: Record<string, string>): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !OURS.test(name) && !withheld.includes(name));
  const secrets = Object.entries(renewed).map(([name, value]) => [name, value || undefined]);
  return { ...Object.fromEntries(inherited), ...env, ...Object.fromEntries(secrets) };
}
