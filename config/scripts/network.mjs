import { networkInterfaces } from 'node:os';
import { outputOf } from './programs.mjs';

export const isOffline = Object.values(networkInterfaces())
  .flat()
  .every(({ internal }) => internal);

const NAMESPACE = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** Servers and agents call outside hosts by default. This prefix keeps a command on loopback, where that can be done. */
export function loopbackOnly() {
  return !isOffline && outputOf(...NAMESPACE, 'true') !== undefined ? NAMESPACE : [];
}
