/** Shorter values would blank out ordinary words. */
const SHORTEST_SECRET = 8;

/** Longest first, or a key that was once pasted in part would leave its rest to be read. */
const secrets: string[] = [];

/** Keeps a value out of all later logs, errors and exports of this process. */
export function hideSecret(value: string): void {
  if (value.length < SHORTEST_SECRET || secrets.includes(value)) return;
  secrets.push(value);
  secrets.sort((a, b) => b.length - a.length);
}

export function mask(text: string): string {
  let masked = text;
  for (const secret of secrets) masked = masked.replaceAll(secret, '<secret-hidden>');
  return masked;
}
