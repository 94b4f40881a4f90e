import type { Server } from '../backends/backend';
import type { Hook } from '../protocol/workspace-code';
import { listHooks, type HookConfig } from './workspace/hooks';

interface Described {
  name: string;
  description: string;
}

/** What a conversation's agent was given. */
export interface Loaded {
  /** Absent until the first message, and for an ACP agent, which keeps its own. */
  systemPrompt?: string;
  tools: Described[];
  skills: (Described & { source: string })[];
  hooks: Hook[];
  /** `started` is absent where it cannot be told. */
  mcp: { name: string; started?: boolean }[];
}

interface Info {
  hook_config?: HookConfig | null;
  agent: {
    kind: string;
    mcp_config?: Record<string, { enabled?: boolean }>;
    agent_context?: { skills?: { name: string; description?: string | null; source?: string | null }[] } | null;
  };
}

interface SystemPrompt {
  system_prompt: { text: string };
  dynamic_context?: { text: string } | null;
  tools: { title?: string; description: string; mcp_tool?: { name: string } }[];
}

export async function readLoaded({ client }: Server, id: string): Promise<Loaded> {
  const [{ agent, hook_config: hooks }, { items }] = await Promise.all([
    client.request<Info>({ method: 'GET', path: `/api/conversations/${id}`, params: { include_skills: true } }),
    client.conversations.searchEvents(id, { kind: 'SystemPromptEvent', limit: 1 }),
  ]);
  const prompt = agent.kind === 'ACPAgent' ? undefined : (items[0] as SystemPrompt | undefined);
  const servers = Object.entries(agent.mcp_config ?? {}).filter(([, { enabled }]) => enabled !== false);
  const mcpTools = prompt?.tools.flatMap((tool) => tool.mcp_tool?.name ?? []);
  // Only beside another server do a server's tools get its name in front.
  const isOf = (name: string) => (tool: string) => servers.length === 1 || tool.startsWith(`${name}_`);
  return {
    systemPrompt: prompt && [prompt.system_prompt.text, prompt.dynamic_context?.text ?? ''].join('\n\n').trim(),
    tools: (prompt?.tools ?? []).map((tool) => ({
      name: tool.mcp_tool?.name ?? tool.title ?? '',
      description: tool.description,
    })),
    skills: (agent.agent_context?.skills ?? []).map(({ name, description, source }) => ({
      name,
      description: description ?? '',
      source: source ?? '',
    })),
    hooks: listHooks(hooks ?? {}),
    mcp: servers.map(([name]) => ({ name, started: mcpTools?.some(isOf(name)) })),
  };
}
