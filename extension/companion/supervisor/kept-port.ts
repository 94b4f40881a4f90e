import { readFile, writeFile } from 'node:fs/promises';

/** A port that stays the same across starts, since the server's secrets and the user's webhooks name it. */
export class KeptPort {
  constructor(private readonly file: string) {}

  /** 0, which means any, when none is kept. */
  async read(): Promise<number> {
    return Number(await readFile(this.file, 'utf8').catch(() => '')) % 65_536 || 0;
  }

  keep(port: number): Promise<void> {
    return writeFile(this.file, String(port));
  }
}
