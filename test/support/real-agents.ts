import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Agents } from '../../extension/agents/agents';
import { gemini } from './formats/gemini';
import { messages } from './formats/messages';
import { responses } from './formats/responses';
import { scriptedModel } from './model';
import type { ToolCall } from './script';

/** A real agent, pointed at the scripted model, and the tools that a script calls to make it act. */
export interface RealAgent {
  preset: string;
  profile: (url: string) => {
    keys?: Record<string, string>;
    env?: Record<string, string>;
    secrets?: string[];
    model?: string;
  };
  write(path: string, text: string): ToolCall;
  run(command: string): ToolCall;
}

const key = 'dummy-agent-key';

export const realAgents = {
  'Claude Code': {
    preset: 'claude-code',
    profile: (url) => ({ keys: { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url } }),
    write: (file_path, content) => ({ name: 'Write', args: { file_path, content } }),
    run: (command) => ({ name: 'Bash', args: { command } }),
  },
  Codex: {
    preset: 'codex',
    profile(url) {
      const scripted = { name: 'Scripted', base_url: `${url}/v1`, wire_api: 'responses', env_key: 'OPENAI_API_KEY' };
      const config = JSON.stringify({ model_provider: 'scripted', model_providers: { scripted } });
      return {
        keys: { OPENAI_API_KEY: key },
        env: { MODEL_PROVIDER: 'scripted', CODEX_CONFIG: config },
        model: 'gpt-5.5',
      };
    },
    write: (path, text) => ({
      name: 'apply_patch',
      args: `*** Begin Patch\n*** Add File: ${path}\n+${text.trimEnd()}\n*** End Patch\n`,
    }),
    run: (cmd) => ({
      name: 'exec_command',
      args: { cmd, sandbox_permissions: 'require_escalated', justification: 'It writes.' },
    }),
  },
  'Gemini CLI': {
    preset: 'gemini-cli',
    profile: (url) => ({ keys: { GEMINI_API_KEY: key, GEMINI_BASE_URL: url }, model: 'gemini-2.5-flash' }),
    write: (file_path, content) => ({ name: 'write_file', args: { file_path, content } }),
    run: (command) => ({ name: 'run_shell_command', args: { command } }),
  },
  Pi: {
    preset: 'pi',
    profile(url) {
      const folder = join(homedir(), '.pi', 'agent');
      const scripted = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: key, models: [{ id: 'model' }] };
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, 'models.json'), JSON.stringify({ providers: { scripted } }));
      return { env: { PI_OFFLINE: '1' }, model: 'scripted/model' };
    },
    write: (path, content) => ({ name: 'write', args: { path, content } }),
    run: (command) => ({ name: 'bash', args: { command } }),
  },
  OpenCode: {
    preset: 'opencode',
    profile(url) {
      const scripted = {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: key },
        models: { model: { cost: { input: 1000, output: 0 }, limit: { context: 100_000, output: 1000 } } },
      };
      const env = {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { scripted } }),
        OPENCODE_DISABLE_MODELS_FETCH: 'true',
      };
      return { env, model: 'scripted/model' };
    },
    write: (filePath, content) => ({ name: 'write', args: { filePath, content } }),
    run: (command) => ({ name: 'bash', args: { command, description: 'Runs it' } }),
  },
  'Kimi Code': {
    preset: 'kimi-code',
    profile: (url) => ({
      secrets: ['KIMI_MODEL_API_KEY'],
      env: { KIMI_MODEL_NAME: 'model', KIMI_MODEL_BASE_URL: `${url}/v1`, KIMI_MODEL_PROVIDER_TYPE: 'openai' },
    }),
    write: (path, content) => ({ name: 'Write', args: { path, content } }),
    run: (command) => ({ name: 'Bash', args: { command } }),
  },
} satisfies Record<string, RealAgent>;

/** The profile of an agent that runs on the scripted model. */
export async function profileOf({ preset, profile }: RealAgent) {
  const model = await scriptedModel();
  model.speak(messages, responses, gemini);
  return { name: `Scripted ${preset}`, preset, ...profile(model.url) };
}

/** Saves that profile, and gives its name for `Task.agent`. */
export async function addRealAgent(agents: Agents, agent: RealAgent): Promise<string> {
  const profile = await profileOf(agent);
  for (const name of profile.secrets ?? []) await agents.secrets.save({ name, value: key });
  return (await agents.profiles.save(profile)).name;
}
