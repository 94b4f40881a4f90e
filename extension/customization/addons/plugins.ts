import type { Server } from '../../backends/backend';
import type { Addon } from '../../protocol/customization';
import type { Catalogue } from '../catalogue';
import { pluginsOnDisk } from '../workspace/scan';
import { Addons } from './addons';

/** The files that say what a plugin is and what it runs. */
const TELLING = /^(README\.md|([^/]+\/)?(plugin\.json|hooks\/hooks\.json))$/;

export class Plugins extends Addons {
  constructor(server: Server, catalogue: Catalogue) {
    super(server, catalogue, 'plugins');
  }

  /** What `Task.plugins` takes to attach it. */
  async sourceOf({ name, origin, source = '' }: Addon): Promise<string> {
    if (origin === 'catalogue') return this.copy(name);
    return origin === 'installed' ? (await this.installs.on(name, 'GET')).install_path : source;
  }

  async text(addon: Addon): Promise<string> {
    const files = await this.filesOf(addon);
    const shown = files.filter(({ path }) => TELLING.test(path));
    const sections = await Promise.all(shown.map(async ({ path, read }) => `## ${path}\n\n${await read()}`));
    return [`# ${addon.name}`, files.map(({ path }) => `- ${path}`).join('\n'), ...sections].join('\n\n');
  }

  /** A repository's own plugins are left out: they need consent, and are listed with its hooks. */
  protected async found(): Promise<Addon[]> {
    return (await pluginsOnDisk(this.server, { user: true })).map(({ name, description, path, skills }) => ({
      name,
      description,
      origin: 'personal',
      enabled: true,
      source: path,
      words: skills.map((skill) => skill.name),
    }));
  }

  private async filesOf(addon: Addon): Promise<{ path: string; read: () => Promise<string> }[]> {
    const { name, origin } = addon;
    if (origin === 'catalogue') {
      return (await this.catalogue.files('plugins', name)).map(({ path, text }) => ({ path, read: async () => text }));
    }
    const { shell } = this.server;
    const folder = await this.sourceOf(addon);
    const plugin =
      origin === 'installed'
        ? await this.installs.on<{ files: string[] | null }>(name, 'GET')
        : (await pluginsOnDisk(this.server, { user: true })).find((found) => found.name === name);
    return (plugin?.files ?? []).map((path) => ({
      path,
      read: async () => (await shell.readFile(shell.path.join(folder, path)))?.toString() ?? '',
    }));
  }
}
