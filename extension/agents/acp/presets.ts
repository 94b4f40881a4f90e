import { agents as pins } from '../../../config/defaults.json';
import type { Traits } from '../../protocol/gate';
import { CODEX_ADAPTER, codexChanges } from './codex';
import { PI_LAUNCHER, piFiles } from './pi';

/** Also the Agent Server's name for the agent, its `acp_server`. */
type PresetId = keyof typeof pins;

interface CredentialVariable {
  variable: string;
  /** A `file` holds a file's text, which the server writes out for the agent. A `url` or `setting` is no secret. */
  kind: 'key' | 'token' | 'file' | 'url' | 'setting';
}

/** A file under `node_modules`, then its arguments. A file named like JavaScript is run by Node. */
export type Program = readonly [file: string, ...args: string[]];

/** All that is particular to one agent. To add an agent, add an entry here and its pins to `config/defaults.json`. */
export interface Preset {
  id: PresetId;
  name: string;
  acp: Program;
  credentials: CredentialVariable[];
  /** Its own interactive sign-in. */
  login: Program;
  /** Exits with 0 when signed in. */
  loginStatus?: Program;
  /** Files under the user's home folder, any of which a sign-in leaves behind. */
  loginFiles: string[];
  /** The session mode and the variables under which it asks before it acts. */
  asking: { mode?: string; env?: Record<string, string> };
  /** One value to set in a variable that holds JSON, whose other values are the user's. */
  setting?: { variable: string; path: string[]; value: unknown };
  traits?: Omit<Traits, 'askingMode'>;
  /** Finds it in a command that the user wrote. */
  recognisedBy: RegExp;
  /** Files of our own, installed under `node_modules`. An argument that names one becomes its path. */
  files?: Record<string, string>;
  /** Changes to its code, for what no setting reaches. */
  edits?: { file: string; from: string; to: string }[];
}

const key = (variable: string): CredentialVariable => ({ variable, kind: 'key' });
const file = (variable: string): CredentialVariable => ({ variable, kind: 'file' });
const url = (variable: string): CredentialVariable => ({ variable, kind: 'url' });

const claude = '@agentclientprotocol/claude-agent-acp/dist/index.js';
const gemini = '@google/gemini-cli/bundle/gemini.js';
const geminiCode = '@google/gemini-cli/bundle/gemini-PDNY7O5B.js';
const geminiResumes = 'await geminiClient.resumeChat(clientHistory';
const geminiPolicy = '.agent-canvas/ask.toml';
const opencode = 'opencode-ai/bin/opencode.exe';
const opencodeAsks = { edit: 'ask', bash: 'ask' };
const kimi = '@moonshot-ai/kimi-code/dist/main.mjs';

export const presets: readonly Preset[] = [
  {
    id: 'claude-code',
    name: 'Claude Code',
    acp: [claude],
    credentials: [
      key('ANTHROPIC_API_KEY'),
      { variable: 'CLAUDE_CODE_OAUTH_TOKEN', kind: 'token' },
      url('ANTHROPIC_BASE_URL'),
    ],
    login: [claude, '--cli', 'auth', 'login'],
    loginStatus: [claude, '--cli', 'auth', 'status', '--json'],
    loginFiles: ['.claude/.credentials.json'],
    // With IS_SANDBOX set, the adapter asks for leave to skip all questions, and as root may then refuse to start.
    asking: { mode: 'default', env: { IS_SANDBOX: '' } },
    traits: {
      fork: 'claude',
      costsByProcess: true,
      sessionMeta: {
        claudeCode: {
          emitRawSDKMessages: [{ type: 'assistant' }],
          // A rule to ask outranks the rules to allow that a repository's own settings may hold.
          options: { settings: { permissions: { ask: ['Bash', 'PowerShell', 'Edit', 'Write', 'NotebookEdit'] } } },
        },
      },
    },
    recognisedBy: /\bclaude-(agent|code)-acp\b/,
  },
  {
    id: 'codex',
    name: 'Codex',
    acp: [CODEX_ADAPTER],
    credentials: [key('OPENAI_API_KEY'), file('CODEX_AUTH_JSON'), url('OPENAI_BASE_URL')],
    login: [CODEX_ADAPTER, 'cli', 'login'],
    loginStatus: [CODEX_ADAPTER, 'cli', 'login', 'status'],
    loginFiles: ['.codex/auth.json'],
    asking: { mode: 'read-only' },
    traits: { fork: 'codex', addressInConfig: true, freeMode: 'agent-full-access' },
    recognisedBy: /\bcodex-acp\b/,
    ...codexChanges,
  },
  {
    id: 'gemini-cli',
    name: 'Gemini CLI',
    acp: [gemini, '--acp', '--admin-policy', geminiPolicy],
    credentials: [
      key('GEMINI_API_KEY'),
      url('GEMINI_BASE_URL'),
      file('GOOGLE_APPLICATION_CREDENTIALS_JSON'),
      { variable: 'GOOGLE_CLOUD_PROJECT', kind: 'setting' },
      { variable: 'GOOGLE_CLOUD_LOCATION', kind: 'setting' },
    ],
    login: [gemini],
    loginFiles: ['.gemini/oauth_creds.json'],
    asking: { mode: 'default', env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' } },
    traits: { titleIsCommand: true, replaysLate: true },
    // It outranks the tools that a repository's own settings allow.
    files: {
      [geminiPolicy]: `[[rule]]
toolName = ["run_shell_command", "write_file", "replace"]
modes = ["default"]
decision = "ask_user"
priority = 1
`,
    },
    edits: [
      // Given another kind of credential than it last had, it would delete the user's Google sign-in.
      { file: geminiCode, from: 'await clearCachedCredentialFile();', to: '' },
      // To load a session it first records an empty one under the same id, which replaces the real one or gets it deleted.
      {
        file: geminiCode,
        from: 'this.initializeSessionConfig(\n      sessionId,',
        to: 'this.initializeSessionConfig(\n      globalThis.crypto.randomUUID(),',
      },
      { file: geminiCode, from: geminiResumes, to: `config.setSessionId(sessionId); ${geminiResumes}` },
    ],
    recognisedBy: /\bgemini(-cli)?\b.* --(experimental-)?acp\b/,
  },
  {
    id: 'pi',
    name: 'Pi',
    acp: [PI_LAUNCHER],
    credentials: [key('ANTHROPIC_API_KEY'), file('PI_AUTH_JSON')],
    login: ['@earendil-works/pi-coding-agent/dist/cli.js'],
    loginFiles: ['.pi/agent/auth.json'],
    asking: {},
    recognisedBy: /\bpi-acp\b/,
    files: piFiles,
  },
  {
    id: 'opencode',
    name: 'OpenCode',
    acp: [opencode, 'acp'],
    credentials: [key('OPENCODE_API_KEY'), file('OPENCODE_AUTH_CONTENT')],
    login: [opencode, 'auth', 'login'],
    loginFiles: ['.local/share/opencode/auth.json'],
    asking: { mode: 'build', env: { OPENCODE_PERMISSION: JSON.stringify(opencodeAsks) } },
    // A repository can give the agent permissions of its own, which outrank the general ones.
    setting: { variable: 'OPENCODE_CONFIG_CONTENT', path: ['agent', 'build', 'permission'], value: opencodeAsks },
    recognisedBy: /\bopencode\b.* acp\b/,
  },
  {
    id: 'kimi-code',
    name: 'Kimi Code',
    acp: [kimi, 'acp'],
    credentials: [file('KIMI_CODE_CONFIG_TOML'), url('KIMI_BASE_URL')],
    login: [kimi, 'login'],
    loginFiles: ['.kimi-code/credentials/kimi-code.json'],
    // Its newer engine runs commands only in a terminal of the client's.
    asking: { mode: 'default', env: { KIMI_CODE_LEGACY_FLAG: '1' } },
    // It approves its own edits in any git repository, and only the user's own configuration could say otherwise.
    edits: [{ file: kimi, from: 'new GitCwdWriteApprovePermissionPolicy(agent),', to: '' }],
    recognisedBy: /\bkimi\b.* acp\b/,
  },
];

export function findPreset(id: string | undefined): Preset | undefined {
  return presets.find((preset) => preset.id === id);
}
