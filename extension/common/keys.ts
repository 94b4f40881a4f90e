import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { hideSecret } from './mask';

export const randomId = (bytes: number) => randomBytes(bytes).toString('hex');

/** It is masked from the start. */
export function newKey(): string {
  const key = randomId(32);
  hideSecret(key);
  return key;
}

export const sha256 = (data: string | Uint8Array) => hash('sha256', data);

/** How long it takes says nothing of where they differ. */
export const isSameKey = (one: string, other: string) =>
  timingSafeEqual(Buffer.from(sha256(one)), Buffer.from(sha256(other)));
