import * as v from 'valibot';
import type { Server } from '../backends/backend';
import type { Shell } from '../common/shell';
import { StoredFile } from '../common/stored';
import type { WorkPlace } from '../protocol/workspace-code';
import { parseSource } from './source';
import { emptyPlugin, Workspace } from './workspace/workspace';

/** The server does not tell which plugins a conversation was started with. */
const LAUNCH = { version: 1, schema: v.object({ attached: v.array(v.string()), withheld: v.array(v.string()) }) };

export class Customization {
  readonly workspace: Workspace;

  constructor(private readonly shell: Shell) {
    this.workspace = new Workspace(shell);
  }

  /** What the workspace and the user's choices add to a create request: approved hooks, plugins. Opens no dialog. */
  async additions(
    server: Server,
    task: WorkPlace & { id?: string; plugins?: string[] },
  ): Promise<Record<string, unknown>> {
    const attached = task.plugins ?? [];
    const { hooks, withheld } = await this.workspace.admit(server, task);
    const empty = await Promise.all(withheld.map(async (name) => ({ source: await emptyPlugin(server, name) })));
    const plugins = [...empty, ...attached.map(parseSource)];
    if (task.id && plugins.length) await this.launch(task.id).write({ attached, withheld });
    return { ...(hooks && { hook_config: hooks }), ...(plugins.length > 0 && { plugins }) };
  }

  /** The server looks for plugins again whenever it reloads a conversation, so each later run is checked too. */
  beforeRun(server: Server, conversation: WorkPlace & { id: string }): Promise<void> {
    const withheld = async () => (await this.launch(conversation.id).read())?.withheld ?? [];
    return this.workspace.refuseNewPlugins(server, conversation, withheld, conversation.id);
  }

  /** Drops what was kept about a deleted conversation. */
  forget(id: string): Promise<void> {
    return this.shell.remove(this.launch(id).path);
  }

  /** The skills that a slash menu can offer in a folder. */
  async skills(server: Server, directory?: string): Promise<{ name: string; description: string }[]> {
    const { skills } = await server.client.skills.getSkills({ load_org: false, project_dir: directory });
    return skills
      .filter(({ type }) => type !== 'repo')
      .map(({ name, description }) => ({ name, description: description ?? '' }));
  }

  private launch(id: string) {
    return new StoredFile(
      this.shell,
      this.shell.path.join(this.shell.home, 'customization', 'launches', `${id}.json`),
      LAUNCH,
    );
  }
}
