import { Emitter } from '../../common/events';
import { randomId } from '../../common/keys';
import { hideSecret } from '../../common/mask';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import type { Vault } from '../../common/vault';
import { format, isPlain, noDefinitions, slotsOf, type Definitions, type Slot } from './definitions';

/** Stores keys for an owner; `null` removes one. */
type SetKeys = (owner: string, keys: Record<string, string | null>) => Promise<void>;

const vaultNames = ({ keys }: Definitions) => Object.values(keys).flatMap((fields) => Object.values(fields));

/** The file of definitions, and the vault that holds their keys. Every read sees what other windows have saved. */
export class Registry {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private readonly file: StoredFile<Definitions>;

  /** `standIn` answers on a machine that does not have these definitions. */
  constructor(
    shell: Shell,
    private readonly vault?: Vault,
    private readonly standIn?: Definitions,
  ) {
    this.file = new StoredFile(shell, shell.path.join(shell.home, 'agents.json'), format);
  }

  get path(): string {
    return this.file.path;
  }

  async read(): Promise<Definitions> {
    const stored = (await this.file.read()) ?? noDefinitions();
    return this.standIn && this.standIn.installation !== stored.installation ? this.standIn : stored;
  }

  /** An edit that fails changes nothing: old keys leave the vault only once the file no longer names them. */
  async change<T>(edit: (definitions: Definitions, setKeys: SetKeys) => T | Promise<T>): Promise<T> {
    let result!: T;
    let before: string[] = [];
    const saved = await this.file.update(async (definitions = { ...noDefinitions(), installation: randomId(3) }) => {
      before = vaultNames(definitions);
      result = await edit(definitions, (owner, keys) => this.setKeys(definitions, owner, keys));
      return { ...definitions, revision: randomId(8) };
    });
    const kept = new Set(vaultNames(saved));
    await Promise.all(before.filter((name) => !kept.has(name)).map(async (name) => this.vault?.delete(name)));
    this.announce();
    return result;
  }

  /** Says that something has changed, here or in another window. */
  announce(): void {
    this.changed.fire();
  }

  /** A conversation that another window ran may repeat a key, so all are masked, and not only those used here. */
  async hideKeys(): Promise<void> {
    const definitions = await this.read();
    await Promise.all(slotsOf(definitions).map((slot) => this.fromVault(definitions, slot)));
  }

  /** `undefined` when the key was entered in another browser or on another computer. */
  async fromVault({ keys }: Definitions, slot: Slot): Promise<string | undefined> {
    const name = keys[slot.owner]?.[slot.field];
    const value = name && (await this.vault?.get(name));
    if (value && !isPlain(slot)) hideSecret(value);
    return value;
  }

  private async setKeys(definitions: Definitions, owner: string, keys: Record<string, string | null>): Promise<void> {
    const fields = (definitions.keys[owner] ??= {});
    const steps = Object.entries(keys).map(async ([field, value]) => {
      delete fields[field];
      if (value === null) return;
      if (!isPlain({ owner, field })) hideSecret(value);
      fields[field] = `agents.key.${randomId(12)}`;
      await this.vault?.store(fields[field], value);
    });
    await Promise.all(steps);
  }
}
