import * as v from 'valibot';
import type { Server } from '../backends/backend';
import { Emitter } from '../common/events';
import type { Shell } from '../common/shell';
import { StoredFile } from '../common/stored';
import type { WorkPlace, WorkspaceCode } from '../protocol/workspace-code';
import { attachable } from './addons/attach';
import { Plugins } from './addons/plugins';
import { Skills } from './addons/skills';
import { withoutUser } from './addons/source';
import { Catalogue } from './catalogue';
import { storedSettings } from './stored-settings';
import { pluginsOnDisk } from './workspace/scan';
import { emptyPlugin, Workspace } from './workspace/workspace';

/** The server does not tell what a conversation was started with. */
const LAUNCH = {
  version: 1,
  schema: v.object({ attached: v.array(v.string()), withheld: v.array(v.string()), hooks: v.optional(v.boolean()) }),
};

export interface Launch {
  id?: string;
  folder: string;
  server: Server;
  /** What it goes without, for want of consent. */
  withheld: WorkspaceCode[];
  usesMcp: boolean;
}

export class Customization {
  readonly workspace: Workspace;
  private readonly launches = new Emitter<Launch>();
  /** This process is about to create a conversation. */
  readonly onWillLaunch = this.launches.event;

  constructor(
    private readonly shell: Shell,
    readonly catalogue = new Catalogue(),
  ) {
    this.workspace = new Workspace(shell);
  }

  /** What the workspace and the user's choices add to a create request: approved hooks, plugins. Opens no dialog. */
  async additions(
    server: Server,
    task: WorkPlace & { id?: string; plugins?: string[] },
  ): Promise<Record<string, unknown>> {
    const { id, folder, plugins: attached = [] } = task;
    const [found, settings] = await Promise.all([this.workspace.find(server, task), storedSettings(server)]);
    const hooks = found.find(({ kind, allowed }) => kind === 'hooks' && allowed)?.config;
    const withheld = found.filter(({ allowed }) => !allowed);
    const names = withheld.filter(({ kind }) => kind === 'plugin').map(({ name }) => name);
    const empty = await Promise.all(names.map(async (name) => ({ source: await emptyPlugin(server, name) })));
    const plugins = [...empty, ...(await Promise.all(attached.map((source) => attachable(server, source))))];
    if (id && (hooks || plugins.length))
      await this.launch(id).write({ attached: attached.map(withoutUser), withheld: names, hooks: Boolean(hooks) });

    const usesMcp = [...settings.mcp.values()].some(({ enabled }) => enabled !== false);
    this.launches.fire({ id, folder, server, withheld, usesMcp });
    return { ...(hooks && { hook_config: hooks }), ...(plugins.length > 0 && { plugins }) };
  }

  /** The server looks for plugins again when it reloads a conversation, and a hook runs its script as it is now. */
  async beforeRun(server: Server, conversation: WorkPlace & { id: string }): Promise<void> {
    const { withheld = [], hooks = false } = (await this.launch(conversation.id).read()) ?? {};
    await this.workspace.refuseChanges(server, conversation, ({ kind, name }) =>
      kind === 'hooks' ? !hooks : withheld.includes(name),
    );
  }

  /** Drops what was kept about a deleted conversation. */
  forget(id: string): Promise<void> {
    return this.shell.remove(this.launch(id).path);
  }

  /** The skills that a slash menu can offer in a folder. */
  async skills(server: Server, directory?: string): Promise<{ name: string; description: string }[]> {
    const usable = await new Skills(server, this.catalogue).usable(directory);
    return usable.map(({ name, description }) => ({ name, description }));
  }

  addons(server: Server) {
    return { skills: new Skills(server, this.catalogue), plugins: new Plugins(server, this.catalogue) };
  }

  /** A conversation's plugins: the sources `attached` to it, the names `withheld`, and those `found` on disk now. */
  async pluginsOf(server: Server, { id, directory }: { id: string; directory: string }) {
    const [launch, onDisk] = await Promise.all([
      this.launch(id).read(),
      pluginsOnDisk(server, { user: true, directory }),
    ]);
    const { attached = [], withheld = [] } = launch ?? {};
    return { attached, withheld, found: onDisk.filter(({ name }) => !withheld.includes(name)) };
  }

  private launch(id: string) {
    const path = this.shell.path.join(this.shell.home, 'customization', 'launches', `${encodeURIComponent(id)}.json`);
    return new StoredFile(this.shell, path, LAUNCH);
  }
}
