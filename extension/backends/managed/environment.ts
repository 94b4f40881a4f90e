import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

/** What belongs to one editor window, or would configure or expose some other OpenHands installation. */
const NOT_INHERITED =
  /^(VSCODE_|ELECTRON_|OH_|AUTOMATION_|LMNR_|OTEL_|(SESSION_API_KEY|OPENHANDS_AUTOMATION_API_KEY|AGENT_CANVAS_STARTED_BY|NODE_CHANNEL_FD|TMUX|TMUX_PANE)$)/;

const LOOPBACK = ['127.0.0.1', 'localhost', '::1'];

/** The user's environment, for the server and all that it runs. `proxy` is the editor's setting. */
export async function userEnvironment(inherited = process.env, proxy?: string): Promise<Record<string, string>> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(inherited)) {
    // Windows calls it Path, and only process.env hides the difference.
    const spelling = process.platform === 'win32' ? name.toUpperCase() : name;
    if (value !== undefined && !NOT_INHERITED.test(spelling)) env[spelling] = value;
  }
  env.PATH = unique([...(env.PATH ?? '').split(delimiter), ...(await toolFolders(env))]).join(delimiter);
  if (proxy && !env.HTTPS_PROXY && !env.https_proxy) env.HTTPS_PROXY = env.HTTP_PROXY = proxy;
  const direct = unique(`${env.no_proxy ?? ''},${env.NO_PROXY ?? ''}`.split(',').map((host) => host.trim()));
  // A star counts only when it stands alone.
  env.NO_PROXY = env.no_proxy = direct.includes('*') ? '*' : unique([...direct, ...LOOPBACK]).join(',');
  return env;
}

const unique = (items: string[]) => [...new Set(items.filter(Boolean))];

/** Where installers put tools. An editor started from a dock or a menu may have none of them on its PATH. */
async function toolFolders(env: Record<string, string>): Promise<string[]> {
  const home = env.HOME ?? homedir();
  const personal = [join(home, '.local', 'bin'), join(home, '.cargo', 'bin')];
  if (process.platform === 'win32') return personal;
  const nvm = join(env.NVM_DIR ?? join(home, '.nvm'), 'versions', 'node');
  const versions = await readdir(nvm).catch(() => []);
  const newest = versions.sort((a, b) => b.localeCompare(a, 'en', { numeric: true })).slice(0, 1);
  return [
    ...personal,
    join(home, '.volta', 'bin'),
    ...newest.map((version) => join(nvm, version, 'bin')),
    ...(process.platform === 'darwin' ? ['/opt/homebrew/bin'] : []),
    '/usr/local/bin',
    '/usr/bin',
    '/bin',
  ];
}
