import * as l10n from '@vscode/l10n';
import { rename } from 'node:fs/promises';
import * as v from 'valibot';
import { CanvasError, hasCode } from '../../common/errors';
import { newKey, sha256 } from '../../common/keys';
import { hideSecret } from '../../common/mask';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import type { Vault } from '../../common/vault';
import { layoutOf } from './layout';

const FORMAT = { version: 1, schema: v.object({ fingerprint: v.string(), key: v.optional(v.string()) }) };

const nameOf = (fingerprint: string) => `backends.encryptionKey.${fingerprint}`;

/**
 * The key under which the server stores secrets. Without a vault it is kept in a mode-600 file. The file always says
 * which key is meant, because a server with the wrong one reads its secrets as missing, and overwrites them.
 */
export async function encryptionKey(shell: Shell, vault?: Vault): Promise<string> {
  const file = new StoredFile(shell, layoutOf(shell.home).encryptionKey, FORMAT);
  const record = (await file.read()) ?? (await file.update((current) => current ?? makeKey(vault)));
  const key = record.key ?? (await vault?.get(nameOf(record.fingerprint)));
  if (key === undefined) {
    const message = l10n.t(
      'The key that encrypts the local server’s secrets is not in this editor’s secret storage. Unlock your keychain, start the server from the editor that set it up, or go on with a new key.',
    );
    const fix = { label: l10n.t('Use a New Key…'), command: 'agentCanvas.replaceEncryptionKey' };
    throw new CanvasError('encryption-key-lost', message, { fix });
  }
  hideSecret(key);
  return key;
}

async function makeKey(vault?: Vault) {
  const key = newKey();
  const fingerprint = sha256(key).slice(0, 16);
  await vault?.store(nameOf(fingerprint), key);
  return vault ? { fingerprint } : { fingerprint, key };
}

/** Sets the key's record and the settings that it encrypted aside, so that the next start makes new ones. */
export async function setEncryptionKeyAside(home: string): Promise<void> {
  const { settings, encryptionKey: record } = layoutOf(home);
  const suffix = `.before-${Date.now()}`;
  for (const path of [settings, record]) {
    await rename(path, path + suffix).catch((error: unknown) => hasCode(error, 'ENOENT') || Promise.reject(error));
  }
}
