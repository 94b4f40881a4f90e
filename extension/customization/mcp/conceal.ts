import * as l10n from '@vscode/l10n';
import { CanvasError } from '../../common/errors';
import { sha256 } from '../../common/keys';

const DOTS = '••••••';

export const SECRET_NAME = /key|token|secret|passw|credential|auth|bearer/i;
/** A user in an address, a query, a long run of letters and digits, or a value beside a telling name. */
const SECRET_SHAPE = new RegExp(
  String.raw`//[^/]*@|^https?://.*\?.|(?=[a-z]*\d)[a-z\d]{24}|(${SECRET_NAME.source})[\w-]*[=: ]\s*\S`,
  'i',
);

/**
 * The server keeps a command's arguments and an address as plain text, and people put credentials in both.
 * Gives the words as a page may see them.
 */
export function conceal(words: string[], knownHashes: string[]): string[] {
  let count = 0;
  return words.map((word, index) => {
    const flag = words[index - 1] ?? '';
    const followsFlag = /^-[\w-]+$/.test(flag) && SECRET_NAME.test(flag) && !word.startsWith('-');
    if (!followsFlag && !SECRET_SHAPE.test(word) && !knownHashes.includes(sha256(word))) return word;
    const harmless = /^(https?:\/\/[^/?@]+\/|--?[\w-]+=)/.exec(word)?.[0] ?? '';
    return `${harmless}${DOTS}${++count}`;
  });
}

/** Puts the stored words back in place of their dots. */
export function reveal(typed: string[], stored: string[], knownHashes: string[]): string[] {
  const shown = conceal(stored, knownHashes);
  return typed.map((word) => {
    if (!word.includes('•')) return word;
    const original = stored[shown.indexOf(word)];
    if (original !== undefined) return original;
    throw new CanvasError('bad-server', l10n.t('Part of "{0}" is hidden. To change it, type all of it again.', word));
  });
}
