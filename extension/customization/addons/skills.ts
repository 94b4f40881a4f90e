import type { Server } from '../../backends/backend';
import type { Addon } from '../../protocol/customization';
import type { Catalogue } from '../catalogue';
import { changeProfiles, storedSettings, storeMisc } from '../stored-settings';
import { Addons } from './addons';

export class Skills extends Addons {
  constructor(server: Server, catalogue: Catalogue) {
    super(server, catalogue, 'skills');
  }

  /** The skills that a new conversation in that directory can be asked to use. */
  async usable(directory?: string): Promise<Addon[]> {
    return (await this.found(directory)).filter(({ enabled }) => enabled);
  }

  async text({ name, origin }: Addon, directory?: string): Promise<string> {
    const { shell } = this.server;
    if (origin === 'catalogue') {
      return (await this.catalogue.files('skills', name)).find(({ path }) => path === 'SKILL.md')?.text ?? '';
    }
    if (origin === 'installed') {
      const { install_path: folder } = await this.installs.on(name, 'GET');
      return (await shell.readFile(shell.path.join(folder, 'SKILL.md')))?.toString() ?? '';
    }
    return (await this.load(origin, directory)).find((skill) => skill.name === name)?.content ?? '';
  }

  override async setEnabled(addon: Pick<Addon, 'name' | 'origin'>, enabled: boolean): Promise<void> {
    if (addon.origin === 'installed') {
      await super.setEnabled(addon, enabled);
      // Another client may have disabled it by name, which enabling undoes too.
      if (!enabled) return;
    }
    const changed = (names: string[]) => [
      ...names.filter((name) => name !== addon.name),
      ...(enabled ? [] : [addon.name]),
    ];
    const { disabledSkills } = await storedSettings(this.server);
    await storeMisc(this.server, { app_preferences: { disabled_skills: changed(disabledSkills) } });
    // The server heeds only a profile's own list. A new profile starts with the backend's.
    await changeProfiles(this.server, ({ agent_kind: kind, disabled_skills: names = [] }) =>
      kind === 'openhands' && names.includes(addon.name) === enabled ? { disabled_skills: changed(names) } : undefined,
    );
  }

  protected async found(directory?: string): Promise<Addon[]> {
    const settings = storedSettings(this.server);
    const origins = (['public', 'personal', 'project'] as const).map(async (origin) => {
      const [skills, { disabledSkills }] = await Promise.all([this.load(origin, directory), settings]);
      // The `repo` kind is standing instruction, such as AGENTS.md, and nothing to call on.
      return skills
        .filter(({ type }) => type !== 'repo')
        .map(({ name, description, triggers, source }) => ({
          name,
          origin,
          description: description ?? '',
          enabled: !disabledSkills.includes(name),
          source: origin === 'public' ? undefined : (source ?? undefined),
          words: triggers,
        }));
    });
    return [...new Map((await Promise.all(origins)).flat().map((skill) => [skill.name, skill])).values()];
  }

  private async load(origin: 'public' | 'personal' | 'project', directory?: string) {
    const { skills } = await this.server.client.skills.getSkills({
      load_public: origin === 'public',
      load_user: origin === 'personal',
      load_project: origin === 'project',
      load_org: false,
      project_dir: directory,
    });
    return skills;
  }
}
