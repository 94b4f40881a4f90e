import * as l10n from '@vscode/l10n';
import pLimit from 'p-limit';
import defaults from '../../../config/defaults.json';
import type { Server } from '../../backends/backend';
import { CanvasError, messageOf } from '../../common/errors';
import { sha256 } from '../../common/keys';
import type { Shell } from '../../common/shell';
import type { WorkspaceCode } from '../../protocol/workspace-code';
import { listHooks, parseHooks, scriptsOf, type HookConfig } from './hooks';

export const HOOKS_FILE = '.openhands/hooks.json';
const READS_AT_ONCE = 8;

export type Found = Omit<WorkspaceCode, 'allowed'> & { config?: HookConfig };
type Content = Pick<Found, 'digest' | 'hooks' | 'files' | 'config'>;

/** What the server tells of a plugin on its disk. The client's type leaves most of it out. */
interface PluginOnDisk {
  name: string;
  description: string;
  path: string;
  files: string[];
  skills: { name: string }[];
}

export async function pluginsOnDisk(server: Server, where: { user?: boolean; directory?: string }) {
  const request = { load_user: where.user ?? false, load_project: true, project_dir: where.directory };
  return (await server.client.plugins.getPlugins(request)).plugins as unknown as PluginOnDisk[];
}

/** The hooks and plugins that a conversation in that directory would find. */
export async function scan(server: Server, directory: string): Promise<Found[]> {
  const { shell } = server;
  const path = shell.path.join(directory, HOOKS_FILE);
  const [bytes, plugins] = await Promise.all([shell.readFile(path), pluginsOnDisk(server, { directory })]);
  const found = await Promise.all([
    ...(bytes ? [describe({ kind: 'hooks', name: '', path }, () => readHooks(shell, directory, bytes))] : []),
    ...plugins.map((plugin) =>
      describe({ kind: 'plugin', name: plugin.name, path: plugin.path }, () => readPlugin(shell, plugin)),
    ),
  ]);
  return found.filter(({ kind, hooks, problem }) => kind === 'plugin' || hooks.length || problem);
}

async function describe(what: Pick<Found, 'kind' | 'name' | 'path'>, read: () => Promise<Content>): Promise<Found> {
  try {
    return { ...what, ...(await read()) };
  } catch (error) {
    return { ...what, digest: '', hooks: [], files: [], problem: messageOf(error) };
  }
}

async function readHooks(shell: Shell, directory: string, bytes: Buffer): Promise<Content> {
  const config = parseHooks(HOOKS_FILE, bytes);
  const hooks = listHooks(config);
  // A word that names a folder, or nothing, is no script.
  const scripts = await readAll(scriptsOf(hooks), (file) =>
    shell.readFile(shell.path.join(directory, file)).catch(() => undefined),
  );
  const digest = digestOf([[HOOKS_FILE, JSON.stringify(config)], ...scripts]);
  return { config, hooks, digest, files: [HOOKS_FILE, ...scripts.keys()] };
}

async function readPlugin(shell: Shell, { name, path, files }: PluginOnDisk): Promise<Content> {
  // Python writes these when a plugin's script runs, which is no change to ask about.
  const sources = files.filter((file) => !/(^|\/)(__pycache__\/|\.DS_Store$)/.test(file));
  const most = defaults.limits.workspacePluginFiles;
  if (files.length > most) {
    const message = l10n.t('The plugin {0} has more than {1} files. Install it instead.', name, most);
    throw new CanvasError('too-large', message);
  }
  const contents = await readAll(sources, (file) => shell.readFile(shell.path.join(path, file)));
  const hooks = [...contents]
    .filter(([file]) => /^([^/]+\/)?hooks\/hooks\.json$/.test(file))
    .flatMap(([file, bytes]) => listHooks(parseHooks(file, bytes)));
  return { hooks, digest: digestOf([['', name], ...contents]), files: sources };
}

async function readAll(files: string[], read: (file: string) => Promise<Buffer | undefined>) {
  const contents = await pLimit(READS_AT_ONCE).map(files, read);
  return new Map(files.flatMap((file, index) => (contents[index] ? [[file, contents[index]] as const] : [])));
}

function digestOf(files: [string, string | Buffer][]): string {
  return sha256(JSON.stringify(files.map(([file, data]) => [file, sha256(data)])));
}
