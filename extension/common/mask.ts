/** Shorter values would blank out ordinary words. */
const SHORTEST_SECRET = 8;

const secrets = new Set<string>();

/** Keeps a value out of all later logs, errors and exports of this process. */
export function hideSecret(value: string): void {
  if (value.length >= SHORTEST_SECRET) secrets.add(value);
}

export function mask(text: string): string {
  let masked = text;
  for (const secret of secrets) masked = masked.replaceAll(secret, '<secret-hidden>');
  return masked;
}
