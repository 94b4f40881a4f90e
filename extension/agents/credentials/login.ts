import { homedir } from 'node:os';
import type { Shell } from '../../common/shell';
import { commandOf, isInstalled, runTool } from '../acp/install';
import type { Preset } from '../acp/presets';

/** An account's sign-in, or a key that the agent keeps in its own files. */
export type Login = 'account' | 'key';

/** Variables that move an agent's folder, and its sign-in with it. */
const MOVED_BY: Record<string, [variable: string, folder: string]> = {
  'claude-code': ['CLAUDE_CONFIG_DIR', '.claude/'],
  codex: ['CODEX_HOME', '.codex/'],
  pi: ['PI_CODING_AGENT_DIR', '.pi/agent/'],
  opencode: ['XDG_DATA_HOME', '.local/share/'],
  'kimi-code': ['KIMI_CODE_HOME', '.kimi-code/'],
};

export async function variableOf(shell: Shell, name: string): Promise<string | undefined> {
  if (shell.local) return name === 'HOME' ? homedir() : process.env[name] || undefined;
  return (await shell.run(['printenv', name])).stdout.toString().trim() || undefined;
}

/** Looks for what a sign-in leaves behind. It is quick, and needs no download. */
export async function findLogin(preset: Preset, shell: Shell): Promise<Login | undefined> {
  const [variable, folder = ''] = MOVED_BY[preset.id] ?? [];
  const [home = '', moved] = await Promise.all([variableOf(shell, 'HOME'), variable && variableOf(shell, variable)]);
  for (const file of preset.loginFiles) {
    const path = moved ? shell.path.join(moved, file.replace(folder, '')) : shell.path.join(home, file);
    const login = loginIn(preset, (await shell.readFile(path))?.toString() ?? '');
    if (login) return login;
  }
  if (preset.id !== 'claude-code' || !shell.local || process.platform !== 'darwin') return undefined;
  // Without `-w` the keychain only says that the item exists, and asks the user nothing.
  const { code } = await shell.run(['security', 'find-generic-password', '-s', 'Claude Code-credentials']);
  return code === 0 ? 'account' : undefined;
}

function loginIn({ id }: Preset, text: string): Login | undefined {
  // Signing out can leave an empty object, and Claude Code keeps the tokens of MCP servers in the same file.
  if (!/\w/.test(text) || (id === 'claude-code' && !text.includes('claudeAiOauth'))) return undefined;
  return id === 'codex' && !/"tokens"\s*:\s*\{/.test(text) ? 'key' : 'account';
}

/** Asks the agent itself, which also knows keychains and its own settings. `undefined` when it cannot be asked. */
export async function saysSignedIn(preset: Preset, shell: Shell, signal?: AbortSignal): Promise<boolean | undefined> {
  if (!preset.loginStatus || !(await isInstalled(preset, shell))) return undefined;
  return (await runTool(shell, commandOf(preset, preset.loginStatus, shell), { signal })).code === 0;
}
