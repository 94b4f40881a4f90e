import { fromBytes } from '../git';

/*
 * A file's name may hold any byte. Scripts and records use the form in which git prints it and reads it back:
 * one line of ASCII, in C quotes where needed.
 */

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The path that a quoted name stands for. */
export function pathOf(name: string): string {
  if (!name.startsWith('"')) return name;
  const unescape = (_: string, code: string) =>
    code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code);
  return fromBytes(name.slice(1, -1).replaceAll(/\\([0-7]{3}|.)/g, unescape));
}

export function nameOf(path: string): string {
  return `"${[...Buffer.from(path)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')}"`;
}
