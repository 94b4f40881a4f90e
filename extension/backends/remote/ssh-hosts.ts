import { glob, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The names after `Host` in the user's SSH configuration and the files that it includes, without patterns. */
export async function sshHosts(home = homedir()): Promise<string[]> {
  const folder = join(home, '.ssh');
  const hosts = new Set<string>();
  const visited = new Set<string>();

  const read = async (file: string): Promise<void> => {
    if (visited.has(file)) return;
    visited.add(file);
    const text = await readFile(file, 'utf8').catch(() => '');
    for (const [, keyword = '', rest = ''] of text.matchAll(/^\s*(host|include)[ \t=]+([^#\r\n]*)/gim)) {
      const words = [...rest.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
      for (const word of words) {
        if (keyword.toLowerCase() === 'include') await include(word);
        else if (!/[*?!]/.test(word)) hosts.add(word);
      }
    }
  };
  const include = async (pattern: string) => {
    for await (const match of glob(pattern.replace(/^~(?=\/)/, '..'), { cwd: folder }))
      await read(resolve(folder, match));
  };

  await read(join(folder, 'config'));
  return [...hosts];
}
