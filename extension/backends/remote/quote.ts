/** Words as a POSIX shell must be given them. Backslashes stay outside the quotes, where fish reads them alike. */
export function quote(...words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll(/['\\]/g, "'\\$&'")}'`).join(' ');
}
