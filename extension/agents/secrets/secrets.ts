import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import type { Secret } from '../../protocol/agents';
import { settingsFix } from '../fixes';
import { SECRETS, type Definitions } from '../store/definitions';
import { COPY_PREFIX, serverSecret, type Keys } from '../store/keys';
import type { Registry } from '../store/registry';
import { checkSize, invalid } from '../typed';

/** The server's own rule, less the two names that cannot be keys of a stored record. */
export const isSecretName = (name: string) => /^[a-z]\w{0,63}$/i.test(name) && !/^(constructor|prototype)$/.test(name);

/** Without a value, a secret keeps the one that it has. */
type SecretDraft = Secret & { value?: string };

/** The secrets that a backend has of its own, such as those made in Canvas. */
export async function backendSecrets(server: Server): Promise<Secret[]> {
  const { secrets } = await server.client.settings.listSecrets();
  return secrets.filter(({ name }) => !name.startsWith(COPY_PREFIX));
}

/** Named values that a profile can give its agent. */
export class Secrets {
  constructor(
    private readonly registry: Registry,
    private readonly keys: Keys,
  ) {}

  /** Saves all of them, or none. */
  save(...drafts: SecretDraft[]): Promise<void> {
    return this.registry.change(async ({ secrets }, setKeys) => {
      const values: Record<string, string> = {};
      for (const draft of drafts) {
        const name = draft.name.trim();
        if (!isSecretName(name)) {
          throw invalid(l10n.t('A secret’s name is a letter followed by up to 63 letters, digits or underscores.'));
        }
        // Only a value of several lines, such as a private key, needs its line break at the end.
        const typed = draft.value?.replaceAll('\r\n', '\n') ?? '';
        const value = typed.trim().includes('\n') ? typed : typed.trim();
        const known = secrets.find((secret) => secret.name === name);
        if (value) values[name] = checkSize(value);
        else if (!known) throw invalid(l10n.t('Enter a value for {0}.', name));
        const description = (draft.description ?? known?.description)?.trim() || undefined;
        if (known) known.description = description;
        else secrets.push({ name, description });
      }
      await setKeys(SECRETS, values);
    });
  }

  delete(name: string): Promise<void> {
    return this.registry.change(async (definitions, setKeys) => {
      definitions.secrets = definitions.secrets.filter((secret) => secret.name !== name);
      for (const profile of definitions.profiles) profile.secrets = profile.secrets.filter((other) => other !== name);
      await setKeys(SECRETS, { [name]: null });
    });
  }

  /** Makes it one of that backend's own, which its other clients can use too. */
  async copyTo(server: Server, name: string): Promise<void> {
    const definitions = await this.registry.read();
    const value = await this.keys.get(definitions, { owner: SECRETS, field: name });
    const description = definitions.secrets.find((secret) => secret.name === name)?.description;
    await server.client.settings.upsertSecret({ name, value, description });
  }

  /** Ours, or else the backend's own of that name. */
  async values(definitions: Definitions, names: string[], server: Server): Promise<Record<string, string>> {
    const read = async (name: string) => {
      const ours = definitions.secrets.some((secret) => secret.name === name);
      const value = await (ours
        ? this.keys.get(definitions, { owner: SECRETS, field: name })
        : serverSecret(server, name));
      if (value !== undefined) return [name, value] as const;
      const message = l10n.t('This agent needs the secret {0}, which is missing or cannot be decrypted.', name);
      throw new CanvasError('secret-missing', message, { fix: settingsFix('secrets', name) });
    };
    return Object.fromEntries(await Promise.all(names.map(read)));
  }
}
