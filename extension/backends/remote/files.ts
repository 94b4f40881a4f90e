import { CanvasError } from '../../common/errors';
import { succeeded, type Shell } from '../../common/shell';

export interface Entry {
  kind: 'file' | 'folder' | 'other';
  isLink: boolean;
}

const EXIT = { missing: 44, exists: 45, forbidden: 46 };

/** Prints two letters for `$f`: what it is, and whether it is a link. */
const KIND = `if [ -d "$f" ]; then k=d; elif [ -f "$f" ]; then k=f; else k=o; fi; if [ -L "$f" ]; then k=$k"l"; else k=$k-; fi`;
const EXISTS = (path: string) => `{ [ -e "${path}" ] || [ -L "${path}" ]; }`;

const entryOf = (text: string): Entry => ({
  kind: text[0] === 'd' ? 'folder' : text[0] === 'f' ? 'file' : 'other',
  isLink: text[1] === 'l',
});

/** What a file explorer needs of a POSIX machine, in one round trip each. Failures have the codes of `EXIT`. */
export class RemoteFiles {
  constructor(private readonly shell: Shell) {}

  async stat(path: string): Promise<Entry & { size: number; modifiedMs: number }> {
    // The first form is GNU's and BusyBox's, the second BSD's.
    const numbers = `stat -L -c '%s %.3Y' -- "$f" 2> /dev/null || stat -L -f '%z %Fm' -- "$f" 2> /dev/null || echo 0 0`;
    const text = await this.sh(
      `f=$1; ${EXISTS('$f')} || exit ${EXIT.missing}; ${KIND}; printf '%s ' $k; ${numbers}`,
      path,
    );
    const [, size, seconds] = text.trim().split(/\s+/);
    return { ...entryOf(text), size: Number(size), modifiedMs: Math.round(Number(seconds) * 1000) };
  }

  async list(folder: string): Promise<(Entry & { name: string })[]> {
    const enter = `[ -d "$1" ] || exit ${EXIT.missing}; [ -r "$1" ] && cd -- "$1" || exit ${EXIT.forbidden}`;
    const each = `for f in * .[!.]* ..?*; do ${EXISTS('$f')} || continue; ${KIND}; printf '%s%s\\000' $k "$f"; done`;
    const records = (await this.sh(`${enter}; ${each}`, folder)).split('\0').slice(0, -1);
    return records.map((record) => ({ ...entryOf(record), name: record.slice(2) }));
  }

  async makeFolder(path: string): Promise<void> {
    await this.sh('mkdir -p -- "$1"', path);
  }

  async removeEmpty(path: string): Promise<void> {
    await this.sh('if [ -d "$1" ] && [ ! -L "$1" ]; then rmdir -- "$1"; else rm -- "$1"; fi', path);
  }

  async rename(from: string, to: string, overwrite: boolean): Promise<void> {
    // Where letter case does not count, both names can be one file.
    const taken = `if ${EXISTS('$2')} && ! [ "$1" -ef "$2" ]; then ${overwrite ? 'rm -rf -- "$2"' : `exit ${EXIT.exists}`}; fi`;
    await this.sh(`${EXISTS('$1')} || exit ${EXIT.missing}; ${taken}; mv -- "$1" "$2"`, from, to);
  }

  /** The folder that the machine's user calls home. */
  userHome(): Promise<string> {
    return this.sh('printf %s "${HOME:-/}"');
  }

  private async sh(script: string, ...paths: string[]): Promise<string> {
    const result = await this.shell.run(['sh', '-c', script, 'sh', ...paths], { env: { LC_ALL: 'C' } });
    const code = Object.entries(EXIT).find(([, exit]) => exit === result.code)?.[0];
    if (code) throw new CanvasError(code, paths.join(' '));
    return succeeded(result).stdout.toString();
  }
}
