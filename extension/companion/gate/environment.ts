import { fieldsOf } from '../../conversations/acp/calls';
import type { Launch } from '../../protocol/gate';
import type { Fields } from './rpc';

/** The keys of the server and the automation service, and what tells an editor's program to act as Node. */
const OURS = /^(OH_|OPENHANDS_|SESSION_API_KEY$|ELECTRON_RUN_AS_NODE$)/i;

/** The agent's environment. The gate's own is the server's, with the conversation's secrets as they were at its start. */
export function environment(launch: Launch, renewed: Record<string, string>): NodeJS.ProcessEnv {
  const { withheld, traits } = launch;
  const inherited = Object.entries(process.env).filter(([name]) => !OURS.test(name) && !withheld.includes(name));
  const secrets = Object.entries(renewed).map(([name, value]) => [name, value || undefined]);
  const env: NodeJS.ProcessEnv = { ...Object.fromEntries([...inherited, ...secrets]), ...launch.env };
  return traits?.addressInConfig ? { ...env, CODEX_CONFIG: codexConfig(env) } : env;
}

/** The server writes the base URL into this only when it starts the gate. A provider that the user named there wins. */
function codexConfig({ CODEX_CONFIG, OPENAI_BASE_URL, MODEL_PROVIDER }: NodeJS.ProcessEnv): string {
  const config = fieldsOf(JSON.parse(CODEX_CONFIG || '{}'));
  if (config.openai_base_url === process.env.OPENAI_BASE_URL) delete config.openai_base_url;
  const address = MODEL_PROVIDER || config.model_provider ? undefined : OPENAI_BASE_URL;
  return JSON.stringify({ openai_base_url: address, ...config });
}

/** Gemini CLI is told its base URL when it is signed in, which the server also does only once. */
export function withAddress(greeting: Fields, { GEMINI_BASE_URL: baseUrl }: NodeJS.ProcessEnv): Fields {
  if (greeting.methodId !== 'gemini-api-key') return greeting;
  return { ...greeting, _meta: { ...fieldsOf(greeting._meta), gateway: baseUrl ? { baseUrl } : undefined } };
}
