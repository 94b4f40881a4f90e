import * as l10n from '@vscode/l10n';
import { limits } from '../../config/defaults.json';
import { CanvasError } from '../common/errors';
import { randomId } from '../common/keys';
import { hideSecret } from '../common/mask';
import { sameName, tidyName } from '../common/names';
import type { KeyChanges } from '../protocol/agents';

export const invalid = (message: string) => new CanvasError('invalid-input', message);

/** By name, whatever its case, or else by id. */
export function findNamed<T extends { id: string; name: string }>(entries: T[], wanted: string): T | undefined {
  return entries.find(({ name }) => sameName(name, wanted)) ?? entries.find(({ id }) => sameName(id, wanted));
}

/** The id and name under which a draft joins `entries`. */
export function identify(entries: { id: string; name: string }[], draft: { id?: string; name: string }) {
  const name = tidyName(draft.name);
  if (!name) throw invalid(l10n.t('Enter a name.'));
  if (name.length > limits.agentNameLength) {
    throw invalid(l10n.t('A name can have at most {0} characters.', limits.agentNameLength));
  }
  if (draft.id && !entries.some(({ id }) => id === draft.id)) {
    throw invalid(l10n.t('“{0}” was deleted in another window.', name));
  }
  const namesake = findNamed(entries, name);
  if (namesake && namesake.id !== draft.id) throw invalid(l10n.t('The name “{0}” is taken.', name));
  // The id shows in the server's lists, so it is readable.
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return { id: draft.id ?? `${words.join('-').slice(0, 24)}-${randomId(3)}`, name };
}

export function cleanUrl(typed: string | undefined): string | undefined {
  const text = typed?.trim().replace(/\/+$/, '');
  if (!text) return undefined;
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) throw invalid(l10n.t('A base URL begins with http:// or https://.'));
  if (url.username || url.password)
    throw invalid(l10n.t('Leave the password out of the base URL, and enter it as the key.'));
  // Documentation often shows the whole endpoint, which the agent appends again.
  return text.replace(/\/chat\/completions$/, '');
}

/** A key as it is pasted: with a line break, in quotes, after `Bearer`, or as a whole line of a shell profile. */
export function cleanKey(pasted: string): string {
  const key = pasted
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^(export\s+)?[A-Z][A-Z0-9_]*(KEY|TOKEN)=(?=[^=])/, '')
    .replace(/^["'“‘](.*)["'”’]$/, '$1')
    .replace(/^Bearer\s+/i, '');
  hideSecret(key);
  if (/^[!-~]+$/.test(key)) return key;
  throw invalid(l10n.t('The key holds a space, a line break or a character such as “…”. Copy it again, whole.'));
}

export function checkSize(value: string): string {
  if (value.includes('\0')) throw invalid(l10n.t('A secret must be text, but this one holds a null character.'));
  if (Buffer.byteLength(value) <= limits.secretBytes) return value;
  throw invalid(l10n.t('A secret can have at most {0} kB.', limits.secretBytes / 1024));
}

/** Leaves out the fields that were left empty, which keep their stored key. */
export function cleanKeys(
  changes: KeyChanges = {},
  clean: (value: string, field: string) => string = cleanKey,
): KeyChanges {
  const given = Object.entries(changes).filter(([, value]) => value === null || value.trim());
  return Object.fromEntries(given.map(([field, value]) => [field, value && clean(checkSize(value), field)]));
}
