import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import { CanvasError, messageOf } from './errors';
import { withLock } from './lock';
import type { Shell } from './shell';

export interface Format<T> {
  /** Raise it with every change of shape, and migrate in `schema`. */
  version: number;
  schema: v.GenericSchema<unknown, T>;
  /** It can hold no credential. */
  keyless?: boolean;
}

const Envelope = v.object({ version: v.number(), data: v.unknown() });

/** A private, versioned JSON file. One that cannot be understood is reported, and never overwritten by `update`. */
export class StoredFile<T> {
  constructor(
    private readonly shell: Shell,
    readonly path: string,
    private readonly format: Format<T>,
  ) {}

  async read(): Promise<T | undefined> {
    return this.parse(await this.shell.readFile(this.path));
  }

  parse(bytes?: Buffer): T | undefined {
    if (!bytes) return undefined;
    const { version, data } = this.understand(() => v.parse(Envelope, JSON.parse(new TextDecoder().decode(bytes))));
    if (version > this.format.version) {
      const message = l10n.t('{0} was saved by a newer Agent Canvas. Update the extension.', this.path);
      throw new CanvasError('newer-format', message);
    }
    return this.understand(() => v.parse(this.format.schema, data));
  }

  write(data: T): Promise<void> {
    const { version, keyless } = this.format;
    return this.shell.writeFile(this.path, JSON.stringify({ version, data }), 0o600, { keyless });
  }

  /** Reads, changes and writes. On this machine, other windows wait their turn. */
  update(change: (current: T | undefined) => T | Promise<T>): Promise<T> {
    const step = async () => {
      const next = await change(await this.read());
      await this.write(next);
      return next;
    };
    return this.shell.local ? withLock(this.path, step) : step();
  }

  private understand<R>(parse: () => R): R {
    try {
      return parse();
    } catch (cause) {
      throw new CanvasError('damaged-file', l10n.t('{0} is damaged: {1}', this.path, messageOf(cause)), { cause });
    }
  }
}
