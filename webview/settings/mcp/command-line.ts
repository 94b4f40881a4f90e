/** Splits at spaces outside quotes. Unlike in a shell, a backslash stays, as Windows paths need. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** The line that `splitWords` reads back as those words. */
export function joinWords(words: string[]): string {
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`)).join(' ');
}
