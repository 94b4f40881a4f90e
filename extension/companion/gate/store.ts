import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import type { GateFile } from '../../protocol/gate';

/** A conversation's gate folder. Its files are small and read between messages, so all of it is synchronous. */
export class Store {
  constructor(readonly folder: string) {}

  read<T>({ name, version, schema }: GateFile<T>): T | undefined {
    const path = join(this.folder, name);
    if (!existsSync(path)) return undefined;
    const stored = v.pipe(v.string(), v.parseJson(), v.object({ version: v.literal(version), data: schema }));
    const parsed = v.safeParse(stored, readFileSync(path, 'utf8'));
    if (!parsed.success) throw new Error(`${path} is damaged, or was saved by a newer Agent Canvas.`);
    return parsed.output.data;
  }

  /** Reads a file that is meant to act once. */
  take<T>(file: GateFile<T>): T | undefined {
    if (!this.has(file)) return undefined;
    try {
      return this.read(file);
    } finally {
      this.remove(file);
    }
  }

  has({ name }: GateFile<unknown>): boolean {
    return existsSync(join(this.folder, name));
  }

  write<T>({ name, version }: GateFile<T>, data: T): void {
    // The folder of a deleted conversation stays deleted.
    if (!existsSync(this.folder)) return;
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, JSON.stringify({ version, data }), { mode: 0o600 });
    renameSync(`${path}.new`, path);
  }

  remove({ name }: GateFile<unknown>): void {
    rmSync(join(this.folder, name), { force: true });
  }
}
