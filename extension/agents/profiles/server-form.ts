import type { Server } from '../../backends/backend';
import { allowedMcpServers, type Target } from '../runtime';
import { nested } from '../schema';

export const PLANNER = {
  // An MCP server's tools could change things.
  mcp_server_refs: [],
  tools: ['glob', 'grep', 'planning_file_editor'].map((name) => ({ name })),
  persona: [
    'You plan changes to software, and make none. Read the code that the task touches before you decide anything.',
    'Ask the user when the goal is unclear. Then write the plan to .agents_tmp/PLAN.md with the planning_file_editor',
    'tool: the goal, the files involved, numbered steps that another engineer could follow without this conversation,',
    'and how to test the result. End with a summary of a few lines.',
  ].join(' '),
};

/** An OpenHands profile in the server's own terms. */
export async function profileFields(target: Target) {
  const { options, tools, persona, instructions, mcpServers } = target.profile;
  return {
    ...nested(options),
    tools: tools?.map((name) => ({ name })),
    persona,
    system_message_suffix: instructions,
    // The server refuses a name that it lacks, and each backend has its own servers.
    mcp_server_refs: mcpServers && Object.keys(await allowedMcpServers(target)),
  };
}

/** An older server needs a profile for each pair of agent and model. */
export const picksModelAtLaunch = ({ capabilities }: Server) => capabilities.includes('agent_launch_pipeline_v1');

interface Fields {
  persona?: string | null;
  system_message_suffix?: string | null;
  tools?: { name: string }[] | null;
}

/** An older server has no persona, and has a switch where a newer one has the tool `switch_llm`. */
export function forServer({ capabilities }: Server, fields: Fields): object {
  if (capabilities.includes('profile_persona_v1')) return fields;
  const { persona, system_message_suffix: suffix, tools, ...others } = fields;
  const has = (tool: string) => tools?.some(({ name }) => name === tool);
  return {
    ...others,
    system_message_suffix: [persona, suffix].filter(Boolean).join('\n\n') || undefined,
    tools: tools?.filter(({ name }) => name !== 'switch_llm'),
    ...(tools && { enable_switch_llm_tool: has('switch_llm') }),
  };
}
