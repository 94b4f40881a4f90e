import * as l10n from '@vscode/l10n';
import type { Backend, Server } from '../../backends/backend';
import { CanvasError, hasCode } from '../../common/errors';
import { sha256 } from '../../common/keys';
import { hideSecret } from '../../common/mask';
import type { KeyChanges } from '../../protocol/agents';
import { settingsFix } from '../fixes';
import { keyFields, SECRETS, slotsOf, type Definitions, type Slot } from './definitions';
import type { Registry } from './registry';

/** Begins the names of our copies in a server's store of secrets. */
export const COPY_PREFIX = 'VSCODE_KEY_';

/** It stays the same when the value changes, so that what was prepared ahead gets the new one. */
function copyName({ installation }: Definitions, { owner, field }: Slot): string {
  return `${COPY_PREFIX}${installation}_${sha256(`${owner}/${field}`).slice(0, 16)}`;
}

/** `undefined` when the server has no such secret, or cannot decrypt it. */
export async function serverSecret(server: Server, name: string): Promise<string | undefined> {
  try {
    const value = await server.client.settings.getSecret(name);
    hideSecret(value);
    return value;
  } catch (error) {
    if (hasCode(error, 'http-404')) return undefined;
    throw error;
  }
}

/** Reads keys from the vault or, where this editor never had them, from their copies on the managed server. */
export class Keys {
  constructor(
    private readonly registry: Registry,
    private readonly managed: Backend,
  ) {}

  async get(definitions: Definitions, slot: Slot): Promise<string> {
    const value =
      (await this.registry.fromVault(definitions, slot)) ??
      (await serverSecret(await this.managed.connect(), copyName(definitions, slot)));
    if (value === undefined) throw unreadable(definitions, slot);
    return value;
  }

  /** An owner's keys, as they will be once `changes` are saved. */
  async of(definitions: Definitions, owner = '', changes: KeyChanges = {}): Promise<Record<string, string>> {
    const values: Record<string, string> = {};
    for (const field of new Set([...keyFields(definitions, owner), ...Object.keys(changes)])) {
      const value = field in changes ? changes[field] : await this.get(definitions, { owner, field });
      if (value) values[field] = value;
    }
    return values;
  }

  /**
   * Gives a server's encrypted store the `wanted` keys that it lacks, and takes out those that the user has deleted.
   * A key that this editor's vault does not have is left as it is.
   */
  async copyTo(server: Server, wanted: (definitions: Definitions) => Slot[]): Promise<void> {
    const { settings } = server.client;
    const held = new Map((await settings.listSecrets()).secrets.map(({ name, description }) => [name, description]));
    // Read after the list, so that a copy which another window has just made is known.
    const definitions = await this.registry.read();
    for (const slot of wanted(definitions)) {
      const name = copyName(definitions, slot);
      const description = definitions.keys[slot.owner]?.[slot.field];
      if (held.get(name) === description) continue;
      const value =
        (await this.registry.fromVault(definitions, slot)) ?? (await this.fromManaged(server, definitions, slot));
      if (value !== undefined) await settings.upsertSecret({ name, value, description });
    }
    const current = new Set(slotsOf(definitions).map((slot) => copyName(definitions, slot)));
    for (const name of held.keys()) {
      const ours = name.startsWith(`${COPY_PREFIX}${definitions.installation}_`);
      if (ours && !current.has(name)) await settings.deleteSecret(name);
    }
  }

  private async fromManaged(target: Server, definitions: Definitions, slot: Slot): Promise<string | undefined> {
    return target === this.managed.server ? undefined : this.get(definitions, slot);
  }
}

function unreadable(definitions: Definitions, { owner, field }: Slot): CanvasError {
  const model = [...definitions.models, ...definitions.connections].find(({ id }) => id === owner);
  const message = l10n.t(
    'The key saved for {0} cannot be read: this editor’s secret storage does not have it, and the server has no copy that it can decrypt. Enter it again, or use the editor where you entered it.',
    model?.name ?? field,
  );
  const section = model ? 'models' : owner === SECRETS ? 'secrets' : 'agents';
  return new CanvasError('key-unreadable', message, { fix: settingsFix(section, owner === SECRETS ? field : owner) });
}
