const FOLDER = '.agent-canvas';
const LAUNCHER = `${FOLDER}/codex.mjs`;

export const CODEX_ADAPTER = '@agentclientprotocol/codex-acp/dist/index.js';

/**
 * Codex saves a key that it is given in the user's `auth.json`, over whatever was there. These make it hold the key in
 * memory. A ChatGPT sign-in is used before any key, and needs that file.
 */
export const codexChanges = {
  files: {
    [LAUNCHER]: `import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
const { CODEX_HOME, CODEX_API_KEY, OPENAI_API_KEY } = process.env;
const saved = await readFile(join(CODEX_HOME || join(homedir(), '.codex'), 'auth.json'), 'utf8').then(JSON.parse).catch(() => {});
const isSignedIn = saved?.tokens?.refresh_token && (saved.auth_mode ?? 'chatgpt') === 'chatgpt';
if ((CODEX_API_KEY || OPENAI_API_KEY) && !isSignedIn) process.argv.push('-c', 'cli_auth_credentials_store="ephemeral"');
process.argv.push('-c', 'features.shell_snapshot=false');
await import('../@openai/codex/bin/codex.js');
`,
  },
  edits: [
    {
      file: CODEX_ADAPTER,
      from: 'require2.resolve("@openai/codex/bin/codex.js")',
      to: `require2.resolve("../../../${LAUNCHER}")`,
    },
    // A snapshot of the shell is a file that holds every variable. A session's own features replace the launcher's.
    { file: CODEX_ADAPTER, from: '      ...features,', to: '      ...features, shell_snapshot: false,' },
  ],
};
