import { readFile } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Address } from '../server/address';
import { layoutOf } from './layout';

/** What a window gives the supervisor that it starts, on stdin. */
export interface Launch {
  home: string;
  python: string;
  encryptionKey: string;
  /** The version of the extension. */
  release: string;
  /** How long to stay once nothing needs the server. */
  lingerMs: number;
}

export type ServiceStatus =
  | { name: 'stopped' | 'starting' }
  | { name: 'ready'; address: Address }
  /** `output` is the end of what it printed. */
  | { name: 'failed'; output: string };

/**
 * Windows of every release talk to supervisors of every other, one JSON value a line. Add to these messages, and
 * never change what one means.
 */
export type FromSupervisor =
  | { type: 'status'; server: ServiceStatus; automation: ServiceStatus; webhookOrigin?: string; release: string }
  | { type: 'changed'; conversations: string[] }
  /** With `replace`, windows start another; otherwise they stay stopped. */
  | { type: 'ending'; replace: boolean };

export type FromWindow =
  | { type: 'hello'; token: string }
  | { type: 'automate' }
  | { type: 'end'; replace: boolean }
  /** End to be replaced, as soon as that interrupts nothing. */
  | { type: 'retire' };

/** The content of the mode-600 file through which windows find the supervisor. */
export interface Rendezvous {
  version: 1;
  pid: number;
  socket: string;
  token: string;
}

export const RENDEZVOUS = 'supervisor.json';

export function send(socket: Socket, message: FromSupervisor | FromWindow): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

export function onMessage<Message>(socket: Socket, receive: (message: Message) => void): void {
  // Every error is followed by `close`, which is what both ends act on.
  createInterface({ input: socket })
    .on('error', () => socket.destroy())
    .on('line', (line) => {
      try {
        receive(JSON.parse(line) as Message);
      } catch {
        socket.destroy();
      }
    });
}

/** A socket to the living supervisor. The file of a dead one names a socket that nobody answers. */
export async function dialSupervisor(home: string): Promise<Socket | undefined> {
  const rendezvous = await readFile(join(layoutOf(home).run, RENDEZVOUS), 'utf8')
    .then((text) => JSON.parse(text) as Rendezvous)
    .catch(() => undefined);
  if (!rendezvous) return undefined;
  return new Promise((resolve) => {
    const socket = connect(rendezvous.socket, () => {
      send(socket, { type: 'hello', token: rendezvous.token });
      resolve(socket);
    });
    socket.on('error', () => resolve(undefined));
  });
}
