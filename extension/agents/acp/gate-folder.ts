import { sha256 } from '../../common/keys';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import { gateFiles, type GateFile } from '../../protocol/gate';
import { presets } from './presets';

/** Where a conversation's gate keeps its files, on the backend's machine. */
export class GateFolder {
  readonly path: string;

  constructor(
    private readonly shell: Shell,
    conversation: string,
  ) {
    this.path = shell.path.join(shell.home, 'gate', encodeURIComponent(conversation));
  }

  file<T>(file: GateFile<T>): StoredFile<T> {
    return new StoredFile(this.shell, this.shell.path.join(this.path, file.name), file);
  }

  /** Notes which secrets the agent starts with, without keeping them. */
  recordSecrets(secrets: Record<string, string>): Promise<void> {
    return this.file(gateFiles.digests).write(this.digests(secrets));
  }

  /**
   * The server gives an agent its secrets only when it starts it. This hands a running gate those that have changed
   * since, in a private file that the gate deletes as the next turn begins.
   */
  async renewSecrets(secrets: Record<string, string>): Promise<void> {
    const before = await this.file(gateFiles.digests).read();
    if (!before) return;
    const now = this.digests(secrets);
    const changed = Object.keys({ ...before, ...now }).filter((name) => before[name] !== now[name]);
    if (changed.length === 0) return;
    const values = Object.fromEntries(changed.map((name) => [name, secrets[name] ?? '']));
    await this.file(gateFiles.secrets).update((waiting) => ({ ...waiting, ...values }));
    await this.recordSecrets(secrets);
  }

  /** Leaves out files, which only the server can put in place. */
  private digests(secrets: Record<string, string>): Record<string, string> {
    const files = presets.flatMap(({ credentials }) => credentials).filter(({ kind }) => kind === 'file');
    const variables = Object.entries(secrets).filter(([name]) => !files.some(({ variable }) => variable === name));
    const digest = (value: string) => sha256(this.path + value);
    return Object.fromEntries(variables.map(([name, value]) => [name, digest(value)]));
  }
}
