import * as l10n from '@vscode/l10n';
import { allProfiles } from '../../../agents/profiles/profiles';
import { backendSecrets } from '../../../agents/secrets/secrets';
import { importSecrets } from '../../../agents/vscode/import-secrets';
import { confirm } from '../../../backends/vscode/prompts';
import type { SecretsHost } from '../../../protocol/agent-settings';
import type { Services } from '../../services';
import type { Connect } from './connect';

export function secretsHost({ agents, backends }: Services, connect: Connect): SecretsHost {
  const cannotBeUndone = () => l10n.t('Its value cannot be recovered.');
  return {
    async secrets() {
      const definitions = await agents.registry.read();
      return definitions.secrets.map((secret) => {
        const users = allProfiles(definitions).filter(({ secrets }) => secrets.includes(secret.name));
        return { ...secret, usedBy: users.map(({ name }) => name) };
      });
    },
    saveSecret: (secret) => agents.secrets.save(secret),
    async deleteSecret(name) {
      await confirm(l10n.t('Delete “{0}”?', name), cannotBeUndone(), l10n.t('Delete'));
      await agents.secrets.delete(name);
    },
    importSecrets: () => importSecrets(agents),
    async backendSecrets(id) {
      const { kind, server } = backends.get(id);
      return kind === 'managed' && !server ? [] : backendSecrets(await connect(id));
    },
    async copySecret(id, name) {
      const server = await connect(id);
      const exists = (await backendSecrets(server)).some((secret) => secret.name === name);
      const question = l10n.t('Replace “{0}” on {1}?', name, backends.get(id).name);
      if (exists) await confirm(question, cannotBeUndone(), l10n.t('Replace'));
      await agents.secrets.copyTo(server, name);
    },
    async deleteBackendSecret(id, name) {
      const question = l10n.t('Delete “{0}” on {1}?', name, backends.get(id).name);
      await confirm(question, cannotBeUndone(), l10n.t('Delete'));
      await (await connect(id)).client.settings.deleteSecret(name);
    },
  };
}
