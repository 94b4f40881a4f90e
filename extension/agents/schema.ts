import type { HttpError } from '@openhands/typescript-client/client/http-client';
import type { Server } from '../backends/backend';
import { storedSettings } from '../customization/stored-settings';
import type { AgentChoices, SchemaField } from '../protocol/agent-settings';
import type { Options } from '../protocol/agents';
import { invalid } from './typed';

/** The form of a model has its own controls for these, or we set them. */
const OWN_CONTROLS =
  /^llm\.(model|api_key|base_url|provider_connection_id|auth_type|subscription_vendor|stream|usage_id)$/;
/** A profile cannot hold these, so the server keeps one value for all of its agents. */
const BACKEND_WIDE = /^(agent_context\.load_memory|verification\.critic_api_key)$/;
const OF_A_PROFILE = /^(tool_concurrency_limit$|condenser\.(?!condenser_kind)|verification\.(?!critic_api_key))/;

async function fieldsOf({ client }: Server): Promise<SchemaField[]> {
  const { sections } = await client.settings.getAgentSchema();
  return (sections as { fields: SchemaField[] }[]).flatMap(({ fields }) => fields);
}

export async function modelFields(server: Server): Promise<SchemaField[]> {
  const fields = (await fieldsOf(server)).filter(({ key }) => key.startsWith('llm.') && !OWN_CONTROLS.test(key));
  const bare = (key: string) => key.replace('llm.', '');
  return fields.map((field) => ({ ...field, key: bare(field.key), depends_on: field.depends_on.map(bare) }));
}

export async function agentChoices(server: Server): Promise<AgentChoices> {
  const [fields, { tools }, { mcp }] = await Promise.all([
    fieldsOf(server),
    server.capabilities.includes('tool_catalog_v1') ? server.client.tools.getToolCatalog() : { tools: [] },
    storedSettings(server),
  ]);
  return {
    fields: fields.filter(({ key }) => OF_A_PROFILE.test(key)),
    mcpServers: [...mcp.keys()],
    tools: tools
      .filter((tool) => tool.user_selectable && (tool.usable || tool.in_default_set))
      .map(({ name, description, in_default_set: standard }) => ({ name, description, standard })),
  };
}

export async function backendOptions(server: Server) {
  const [all, settings] = await Promise.all([fieldsOf(server), server.client.settings.getSettings()]);
  const fields = all.filter(({ key }) => BACKEND_WIDE.test(key)).map((field) => ({ ...field, depends_on: [] }));
  const valueOf = ({ key }: SchemaField) =>
    key.split('.').reduce<unknown>((value, part) => (value as Options | undefined)?.[part], settings.agent_settings);
  return {
    fields,
    values: Object.fromEntries(fields.filter(({ secret }) => !secret).map((field) => [field.key, valueOf(field)])),
    stored: fields.filter((field) => field.secret && valueOf(field)).map(({ key }) => key),
  };
}

export async function saveBackendOptions({ client }: Server, values: Options): Promise<void> {
  await client.settings.updateSettings({ agent_settings_diff: nested(values) });
}

/** Has the server judge a profile's options now, and not when a conversation starts. */
export async function checkOptions({ client, capabilities }: Server, options: Options): Promise<void> {
  if (!capabilities.includes('agent_profile_draft_materialize_v1')) return;
  const draft = { ...nested(options), agent_kind: 'openhands' as const, llm_profile_ref: 'check' };
  await client.agentProfiles.materializeAgentProfile('check', draft).catch(nameWrongOption);
}

/** The server's refusal of a single value does not say which. */
export function nameWrongOption(error: unknown): never {
  const [wrong] = (error as { cause?: Pick<HttpError, 'validationErrors'> }).cause?.validationErrors ?? [];
  throw wrong ? invalid(`${wrong.loc.at(-1)}: ${wrong.msg}`) : error;
}

/** `{ 'condenser.max_size': 80 }` becomes `{ condenser: { max_size: 80 } }`. */
export function nested(options: Options): Options {
  const result: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(options)) {
    const [section = key, field] = key.split('.');
    result[section] = field ? { ...(result[section] as Options | undefined), [field]: value } : value;
  }
  return result;
}
