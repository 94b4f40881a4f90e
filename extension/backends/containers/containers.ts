import * as l10n from '@vscode/l10n';
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import * as v from 'valibot';
import { CanvasError } from '../../common/errors';
import { partsBelow, watchFolder } from '../../common/files';
import { newKey } from '../../common/keys';
import type { Disposable } from '../../common/lifetime';
import { inBackground, log } from '../../common/log';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import type { Work } from '../../common/work';
import type { Mount } from '../backend';
import type { Companions } from '../companions';
import { Listed, type Registry } from '../listed';
import { cleanName } from '../remote/input';
import { ContainerBackend, type Harbour } from './container-backend';
import { findSocket } from './endpoint';
import { ContainerFiles, containersFolder, idOfFile, type ContainerRecord } from './files';
import { checkSettings, type ContainerSettings } from './settings';
import { LABELS, LENT } from './spec';

export interface ContainersOptions {
  shell: Shell;
  companions: Companions;
  env?: NodeJS.ProcessEnv;
  /** The user's settings. Without it, as in the automation runner, those that a window last saved apply. */
  containerSettings?: () => unknown;
}

/** Our containers on this machine: listed from records that all windows watch, whether or not they run. */
export class Containers implements Harbour, Disposable {
  /** Resolves once they are listed. It waits for no engine. */
  readonly loaded: Promise<void>;
  restore: Harbour['restore'];
  private readonly folder: string;
  private readonly savedSettings: StoredFile<unknown>;
  private readonly listed: Listed<ContainerBackend>;
  private readonly inOrder = pLimit(1);
  private readonly ending = new AbortController();

  constructor(
    private readonly options: ContainersOptions,
    private readonly registry: Registry,
  ) {
    const { shell } = options;
    this.listed = new Listed(registry);
    this.folder = containersFolder(shell.home);
    const format = { version: 1, schema: v.unknown() };
    this.savedSettings = new StoredFile(shell, join(shell.home, 'container-settings.json'), format);
    this.loaded = this.load().catch((error: unknown) => log.warn('Could not list the containers', error));
  }

  /** A container that sees a checkout's folders and nothing else. It starts at the first `connect`. */
  forCheckout({ id, mounts }: { id: string; mounts: Mount[] }, title: string): Promise<ContainerBackend> {
    return this.create(id, { kind: 'container', name: l10n.t('Container: {0}', title), mounts });
  }

  /** A backend for everything in one folder. Nothing is saved unless it starts. */
  async forProjects(name: string, folder: string, work?: Work): Promise<ContainerBackend> {
    await this.loaded;
    const mounts = [{ path: await this.projectsFolder(folder), readOnly: false }];
    const backend = await this.create(randomUUID(), { kind: 'projects', name: this.cleanName(name), mounts });
    await backend.connect(work).catch(async (error: unknown) => {
      await this.remove(backend);
      throw error;
    });
    return backend;
  }

  cleanName(name: string): string {
    const taken = this.registry.all().flatMap((backend) => [backend.name, backend.id]);
    return cleanName(name, taken);
  }

  async remove(backend: ContainerBackend): Promise<void> {
    await backend.remove();
    await this.read(backend.id);
  }

  /** Also deletes their conversations. Clones and projects stay. */
  async removeAll(): Promise<void> {
    await this.loaded;
    await Promise.all(this.listed.all().map((backend) => this.remove(backend)));
  }

  /** Such as `Podman 4.3.1`. Throws `no-engine`, with a fix, when none answers. */
  async checkEngine(): Promise<string> {
    const { isPodman, version } = await (await this.engine()).traits();
    return `${isPodman ? 'Podman' : 'Docker'} ${version}`;
  }

  /** Finds the engine and downloads the image: all that can fail before there is a folder to mount. */
  async prepare(work: Work = {}): Promise<void> {
    const [engine, { image }] = await Promise.all([this.engine(), this.settings(), this.copyCompanions()]);
    await engine.ensureImage(image, work);
  }

  /** Removes the containers that carry this home's label, and that no record accounts for. */
  async removeOrphans(): Promise<void> {
    const { shell } = this.options;
    const engine = await this.engine();
    for (const [container, labels] of await engine.labelled(`${LABELS.home}=${shell.home}`)) {
      const id = idOfFile(`${labels[LABELS.id]}.json`);
      if (!id) continue;
      const files = new ContainerFiles(shell, id);
      await files.exclusively(async () => {
        const [record, run] = await Promise.all([files.record.read(), files.run.read()]);
        if (record && run?.container === container) return;
        log.info(`Removing the orphaned container ${container}`);
        await engine.remove(container);
      });
    }
  }

  async engine(socket?: string) {
    const { shell, env = process.env } = this.options;
    const path = socket ?? (await findSocket(shell, env));
    return new (await import('./engine')).Engine(path);
  }

  /** Also saves them for the automation runner. */
  async settings(): Promise<ContainerSettings> {
    const saved = await this.savedSettings.read();
    const current = this.options.containerSettings?.() ?? saved;
    const settings = checkSettings(current);
    if (!isDeepStrictEqual(current, saved)) await this.savedSettings.write(current);
    return settings;
  }

  async copyCompanions(): Promise<string> {
    const { shell, companions } = this.options;
    await companions.copy(shell, 'gate');
    return companions.copy(shell, 'warden');
  }

  dispose(): void {
    this.ending.abort();
    this.listed.dispose();
  }

  private async create(id: string, about: Pick<ContainerRecord, 'kind' | 'name' | 'mounts'>) {
    await this.loaded;
    const files = new ContainerFiles(this.options.shell, id);
    // Made by the engine, the places to mount on would belong to root.
    for (const path of [files.boot, ...['home', ...LENT].map((inside) => join(files.state, inside))]) {
      await mkdir(path, { recursive: true, mode: 0o700 });
    }
    await files.record.write({
      ...about,
      encryptionKey: newKey(),
      admitted: [],
      conversations: [],
    });
    await this.read(id);
    return this.listed.get(id)!;
  }

  /** Our home holds every key, and the user's holds programs that the host runs at each login. */
  private async projectsFolder(folder: string): Promise<string> {
    const path = await realpath(folder).catch(() => {
      throw new CanvasError('no-mount', l10n.t('The folder {0} does not exist.', folder));
    });
    for (const guarded of [homedir(), this.options.shell.home]) {
      if (!partsBelow(path, await realpath(guarded))) continue;
      const message = l10n.t('{0} holds your keys and settings. Choose a folder that has only projects in it.', folder);
      throw new CanvasError('no-mount', message);
    }
    return path;
  }

  private async load(): Promise<void> {
    await watchFolder(this.folder, this.ending.signal, (name) => {
      const id = idOfFile(name);
      if (id) inBackground('Reading a container’s record', this.read(id));
    });
    if (this.ending.signal.aborted) return;
    const names = await readdir(this.folder);
    for (const id of new Set(names.flatMap((name) => idOfFile(name) ?? []))) {
      await this.read(id).catch((error: unknown) => log.error('Could not read a container’s record', error));
    }
    if (names.length > 0) inBackground('Looking for orphaned containers', this.removeOrphans());
  }

  private read(id: string): Promise<void> {
    return this.inOrder(async () => {
      const files = new ContainerFiles(this.options.shell, id);
      const record = await files.record.read();
      if (this.ending.signal.aborted) return;
      if (!record) return this.listed.remove((other) => other === id);
      const backend = this.listed.get(id) ?? this.listed.add(id, new ContainerBackend(files, record, this));
      inBackground(`Joining ${record.name}`, backend.follow(record));
    });
  }
}
