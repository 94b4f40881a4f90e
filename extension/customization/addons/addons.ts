import type { Server } from '../../backends/backend';
import type { Addon, AddonKind } from '../../protocol/customization';
import type { Catalogue } from '../catalogue';
import { Installs, originOf, type Installed } from './installs';
import { parseSource } from './source';

/** What skills and plugins have in common. */
export abstract class Addons {
  protected readonly installs: Installs<Installed & { skills?: { name: string }[] | null }>;

  constructor(
    protected readonly server: Server,
    protected readonly catalogue: Catalogue,
    private readonly kind: AddonKind,
  ) {
    this.installs = new Installs(server, kind);
  }

  /** Those that the server finds by itself. Installed ones may be among them. */
  protected abstract found(directory?: string): Promise<Addon[]>;
  /** What to read before using it. */
  abstract text(addon: Addon, directory?: string): Promise<string>;

  /** Each name once. A project's own wins, as it does in a conversation. */
  async list(directory?: string): Promise<Addon[]> {
    // Both requests rewrite the server's record of what is disabled, which an attached server can lose if they overlap.
    const found = await this.found(directory);
    const [installed, index] = await Promise.all([this.installs.list(), this.catalogue.index()]);
    const addons = new Map<string, Addon>();
    for (const { name, description, ...offer } of index[this.kind]) {
      const words = 'triggers' in offer ? (offer.triggers as string[]) : [];
      addons.set(name, { name, description, words, origin: 'catalogue', enabled: false });
    }
    for (const addon of found) addons.set(addon.name, addon);
    for (const item of installed) {
      const { name, description, skills } = item;
      const known = addons.get(name);
      if (known?.origin === 'project') continue;
      const words = skills?.map((skill) => skill.name) ?? known?.words ?? [];
      const enabled = item.enabled && (known?.origin === 'catalogue' || (known?.enabled ?? true));
      const source = this.isFromCatalogue(item) ? undefined : originOf(item);
      addons.set(name, { name, description, enabled, words, source, origin: 'installed' });
    }
    return [...addons.values()].sort((a, b) => a.name.localeCompare(b.name));
  }

  install(source: string, signal?: AbortSignal): Promise<Installed> {
    return this.installs.install(parseSource(source), signal);
  }

  async installFromCatalogue(name: string): Promise<Installed> {
    return this.installs.install({ source: await this.copy(name) });
  }

  async update(name: string): Promise<void> {
    if (this.isFromCatalogue(await this.installs.on(name, 'GET'))) await this.copy(name);
    await this.installs.on(name, 'POST', '/refresh');
  }

  async uninstall(name: string): Promise<void> {
    await this.installs.on(name, 'DELETE');
  }

  async setEnabled({ name }: Pick<Addon, 'name' | 'origin'>, enabled: boolean): Promise<void> {
    await this.installs.on(name, 'PATCH', '', { enabled });
  }

  protected copy(name: string): Promise<string> {
    return this.catalogue.copyTo(this.server.shell, this.kind, name);
  }

  private isFromCatalogue({ name, source }: Installed): boolean {
    return source === this.catalogue.folderOn(this.server.shell, this.kind, name);
  }
}
