import * as l10n from '@vscode/l10n';
import { isIPv4 } from 'node:net';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import { sameName, tidyName } from '../../common/names';

// Each `clean…` takes what a user typed or pasted, and gives its clean form or says what is wrong with it.

const refuse = (message: string) => new CanvasError('bad-input', message);

export function cleanName(text: string, taken: string[]): string {
  const name = tidyName(text);
  const longest = defaults.limits.backendNameLength;
  if (!name) throw refuse(l10n.t('Enter a name.'));
  if (name.length > longest) throw refuse(l10n.t('A name has at most {0} characters.', longest));
  if (taken.some((other) => sameName(other, name))) throw refuse(l10n.t('There is already a backend “{0}”.', name));
  return name;
}

/** Empty for a server that takes no key. */
export function cleanKey(text: string): string {
  const key = text.trim();
  if (/^[ -~]*$/.test(key)) return key;
  throw refuse(l10n.t('The key holds a line break or a character that is not ASCII. Paste it again.'));
}

export function cleanUrl(text: string): string {
  const typed = text.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(typed);
  const url = URL.parse(hasScheme ? typed : `https://${typed}`);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw refuse(l10n.t('Enter an address such as https://agents.example.com or http://localhost:8000.'));
  }
  if (url.username || url.password || url.search) {
    throw refuse(
      l10n.t('Leave any password and anything after “?” out of the address. The key is entered separately.'),
    );
  }
  if (!hasScheme && isLoopback(url)) return cleanUrl(`http://${typed}`);
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** Whether a key sent to this URL would cross a network unencrypted. */
export function isPlainHttp(url: string): boolean {
  const parsed = new URL(url);
  return parsed.protocol === 'http:' && !isLoopback(parsed);
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || (isIPv4(hostname) && hostname.startsWith('127.'));
}

export function cleanPort(text: string | number): number {
  const port = Number(text);
  if (Number.isInteger(port) && port > 0 && port < 65_536) return port;
  throw refuse(l10n.t('Enter a port from 1 to 65535.'));
}

/** An argument for ssh or kubectl, which must not be able to pass for an option. */
export function cleanWord(text: string): string {
  const word = text.trim();
  if (/^[\p{L}\p{N}_[][\p{L}\p{N}_.:@/%+[\]-]*$/u.test(word)) return word;
  throw refuse(l10n.t('Enter one name, without spaces or options.'));
}
