import { folded } from '../../protocol/text';

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;
const EXCERPT_BEFORE = 30;
const EXCERPT_LENGTH = 140;

/** Scripts that are written without spaces are indexed a character at a time, and searched as phrases. */
export const toWords = (text: string) => folded(text).replaceAll(UNSPACED, ' $& ');

export const termsOf = (query: string) => folded(query).split(/\s+/).filter(Boolean);

/** Every term must be in the row, and may be the start of a word. Nothing that is typed is read as FTS5 syntax. */
export function toMatch(query: string): string {
  const phrases = termsOf(query).map((term) => toWords(term).match(/[\p{L}\p{N}]+/gu));
  return phrases.flatMap((words) => (words ? [`"${words.join(' ')}"*`] : [])).join(' ');
}

export function excerptOf(text: string, query: string): string {
  const start = Math.max(0, folded(text).indexOf(termsOf(query)[0] ?? '') - EXCERPT_BEFORE);
  const excerpt = text.slice(start, start + EXCERPT_LENGTH).toWellFormed();
  return (start > 0 ? '…' : '') + excerpt.replaceAll(/\s+/g, ' ');
}
