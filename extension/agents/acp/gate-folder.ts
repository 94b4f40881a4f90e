import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../../common/keys';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import { gateFiles, type GateFile } from '../../protocol/gate';
import { findPreset, presets } from './presets';
import { divide, type Variables } from './variables';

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
   * Changes the plain variables with the secrets, since a key belongs to an address. Gives what the server is to hold,
   * which is all of them where there is no gate.
   */
  async renew(variables: Variables): Promise<Record<string, string>> {
    const [launch, digests] = await Promise.all([
      this.file(gateFiles.launch).read(),
      this.file(gateFiles.digests).read(),
    ]);
    if (!launch) return { ...variables.env, ...variables.secrets };
    // The profile may name another program by now, but this one must go on asking.
    const { held, ...plain } = divide(variables, findPreset(launch.preset));
    const next = { ...launch, ...plain };
    if (!isDeepStrictEqual(next, launch)) await this.file(gateFiles.launch).write(next);
    await this.renewSecrets(held, digests);
    return held;
  }

  /**
   * The server gives an agent its secrets only when it starts it. This hands a running gate those that have changed
   * since, in a private file that the gate deletes as the next turn begins.
   */
  private async renewSecrets(secrets: Record<string, string>, before: Record<string, string> = {}): Promise<void> {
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
