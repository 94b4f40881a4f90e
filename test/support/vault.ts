import type { Vault } from '../../extension/common/vault';

/** Stands in for the editor's SecretStorage. */
export class MemoryVault implements Vault {
  readonly values = new Map<string, string>();

  async get(key: string) {
    return this.values.get(key);
  }

  async store(key: string, value: string) {
    this.values.set(key, value);
  }

  async delete(key: string) {
    this.values.delete(key);
  }
}
