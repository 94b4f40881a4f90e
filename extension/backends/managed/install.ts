import * as l10n from '@vscode/l10n';
import { copyFile, glob, mkdir, readFile, realpath, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import { exist } from '../../common/files';
import { sha256 } from '../../common/keys';
import { withLock } from '../../common/lock';
import type { Work } from '../../common/work';
import { runInstaller } from '../installer';
import { layoutOf } from './layout';
import { requireUv } from './uv';

const DAY_MS = 86_400_000;
const PACKAGES = ['openhands-agent-server', 'openhands-sdk', 'openhands-tools', 'openhands-workspace'];

export const lockIn = (root: string) => join(root, 'config', 'python', 'requirements.lock');

/** Another server than the locked one. A local path wins over a git ref, and that over a version. */
export interface ServerSource {
  version?: string;
  gitRef?: string;
  localPath?: string;
}

interface InstallOptions {
  home: string;
  /** The extension's folder. */
  root: string;
  env: Record<string, string>;
  source?: ServerSource;
}

/** One Python environment with the server and the automation service. It is named for what it holds. */
export class Install {
  readonly python: string;
  private readonly marker: string;

  static async of(options: InstallOptions): Promise<Install> {
    const lock = await readFile(lockIn(options.root), 'utf8');
    const custom = await customRequirements(options.source);
    const name = sha256(lock + custom.join('\n')).slice(0, 12);
    const { installs } = layoutOf(options.home);
    await mkdir(installs, { recursive: true, mode: 0o700 });
    // An environment records its own path, and the folder may be a link to a cache that several homes share.
    return new Install(options, join(await realpath(installs), name), custom);
  }

  private constructor(
    private readonly options: InstallOptions,
    readonly folder: string,
    private readonly custom: string[],
  ) {
    this.python = process.platform === 'win32' ? join(folder, 'Scripts', 'python.exe') : join(folder, 'bin', 'python');
    this.marker = join(folder, 'complete');
  }

  /** Also false when the Python that it links to has been removed. */
  isComplete(): Promise<boolean> {
    return exist(this.marker, this.python);
  }

  async ensure(work: Work = {}): Promise<void> {
    // The marker's time says when it was last wanted.
    if (await this.isComplete()) return utimes(this.marker, new Date(), new Date());
    const uv = await requireUv(this.options.home, this.options.env);
    work.report?.(l10n.t('Installing the Agent Server…'));
    const report = (step: string) => work.report?.(l10n.t('Installing the Agent Server: {0}', step));
    const install = async () => {
      if (await this.isComplete()) return;
      await this.remove();
      try {
        await this.fill(uv, { signal: work.signal, report });
        await writeFile(this.marker, '');
      } catch (error) {
        await this.remove();
        throw error;
      }
    };
    await withLock(this.folder, install, work.signal);
  }

  /** Removes the installs that have not been wanted for a while. */
  async prune(): Promise<void> {
    // Where this machine was set up as an SSH host, systemd runs one of them without telling us.
    if (await exist(layoutOf(this.options.home).hostServices)) return;
    for await (const marker of glob('*/complete', { cwd: dirname(this.folder) })) {
      const folder = join(dirname(this.folder), dirname(marker));
      const unusedMs = Date.now() - (await stat(join(folder, 'complete'))).mtimeMs;
      if (unusedMs > defaults.limits.unusedServerDays * DAY_MS) await new Install(this.options, folder, []).remove();
    }
  }

  private async fill(uv: string, work: Work): Promise<void> {
    const { root, env } = this.options;
    const run = (...args: string[]) => runInstaller([uv, ...args], { cwd: dirname(this.folder), env }, work);
    const pip = (...args: string[]) => run('pip', 'install', '--python', this.python, ...args);

    await run('venv', '--no-project', '--python', defaults.python.version, this.folder);
    // uv splits the value of some options at spaces, so it gets the lock by a short name.
    const lock = join(basename(this.folder), 'requirements.txt');
    await copyFile(lockIn(root), join(dirname(this.folder), lock));
    const locked = ['--require-hashes', '--no-deps', '-r', lock];
    if (this.custom.length === 0) return pip('--compile-bytecode', ...locked);
    // On top of the lock, so that only what the other server needs differently is changed.
    await pip(...locked);
    await pip('--compile-bytecode', ...this.custom);
  }

  private async remove(): Promise<void> {
    await rm(this.marker, { force: true });
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function customRequirements(source: ServerSource = {}): Promise<string[]> {
  const [localPath, gitRef] = [source.localPath?.trim(), source.gitRef?.trim()];
  const version = source.version?.trim().replace(/^v/i, '');
  if (localPath) {
    const folders = PACKAGES.map((name) => join(localPath, name));
    if (isAbsolute(localPath) && (await exist(...folders))) return folders.flatMap((folder) => ['-e', folder]);
    throw badSetting('localPath', l10n.t('{0} is not the full path of a checkout of software-agent-sdk.', localPath));
  }
  if (gitRef) {
    if (!/^\w[\w./+-]*$/.test(gitRef))
      throw badSetting('gitRef', l10n.t('“{0}” is not a branch, tag or commit.', gitRef));
    return PACKAGES.map((name) => `${name} @ git+${defaults.server.repository}@${gitRef}#subdirectory=${name}`);
  }
  if (!version || version === defaults.server.version) return [];
  if (/^\d+\.\d+\.\d+[\w.]*$/.test(version)) return PACKAGES.map((name) => `${name}==${version}`);
  throw badSetting('version', l10n.t('“{0}” is not a version such as {1}.', version, defaults.server.version));
}

function badSetting(name: keyof ServerSource, message: string): CanvasError {
  const args = [`agentCanvas.server.${name}`];
  const fix = { label: l10n.t('Open Setting'), command: 'workbench.action.openSettings', args };
  return new CanvasError('bad-setting', message, { fix });
}
