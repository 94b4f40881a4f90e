import * as vscode from 'vscode';
import type { Backends } from '../../backends/backends';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { command } from '../../common/vscode/commands';
import type { ModelDraft, ProfileDraft } from '../../protocol/agents';
import type { Agents } from '../agents';
import { allProfiles } from '../profiles/profiles';
import { findNamed } from '../typed';
import { importSecrets } from './import-secrets';
import { pickProfile } from './pick';
import { signIn } from './sign-in';

type AsDefault = { default?: boolean };

const openForm = (section: string) => vscode.commands.executeCommand('agentCanvas.openSettings', section, 'new');

/** Given values, the commands that add something ask nothing, and replace an entry of the same name. */
export function agentCommands(agents: Agents, backends: Backends): Disposable {
  return new Lifetime(
    command('signIn', async (name?: unknown) => {
      const profile = await pickProfile(agents, name, ({ preset }) => Boolean(preset));
      if (profile) await signIn(agents, backends, profile);
    }),
    command('chooseDefaultAgent', async (name?: unknown) => {
      const profile = await pickProfile(agents, name);
      if (profile) await agents.profiles.makeDefault(profile.id);
    }),
    command('importSecrets', (file?: unknown) => importSecrets(agents, file instanceof vscode.Uri ? file : undefined)),
    command('addModel', async (values?: ModelDraft & AsDefault & { apiKey?: string }) => {
      if (!values) return openForm('models');
      const { models } = await agents.registry.read();
      const { id, name } = await agents.savedModels.save({
        ...values,
        id: findNamed(models, values.name ?? '')?.id,
        keys: { api_key: values.apiKey ?? '', ...values.keys },
      });
      if (values.default) await agents.savedModels.makeDefault(id);
      return name;
    }),
    command('addAgent', async (values?: ProfileDraft & AsDefault) => {
      if (!values) return openForm('agents');
      const existing = findNamed(allProfiles(await agents.registry.read()), values.name);
      const { id, name } = await agents.profiles.save({ ...existing, ...values, name: existing?.name ?? values.name });
      if (values.default) await agents.profiles.makeDefault(id);
      return name;
    }),
  );
}
