import { createHmac } from 'node:crypto';

/** A delivery's signature, as GitHub writes it and the service checks it. */
export const sign = (body: Uint8Array, secret: string) =>
  `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
