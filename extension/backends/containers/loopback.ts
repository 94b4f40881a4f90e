import * as l10n from '@vscode/l10n';
import { createServer } from 'node:http2';
import { connect } from 'node:net';
import { Duplex, pipeline } from 'node:stream';
import { CanvasError } from '../../common/errors';
import { log } from '../../common/log';
import { NOT_FOUND, type Shell } from '../../common/shell';
import { isLoopback } from '../remote/input';
import type { Engine } from './engine';

// A container's loopback is its own. An engine can open all of the host's to it or none, so a model's one port is
// bridged instead: a program inside listens on the same address, and its standard streams carry HTTP/2 to the host.

const WAIT_MS = 20_000;

const LISTEN = `
const { Duplex, pipeline } = require('stream');
const [host, port] = process.argv.slice(1);
const createConnection = () => Duplex.from({ readable: process.stdin, writable: process.stdout });
const session = require('http2').connect('http://host', { createConnection }).on('close', () => process.exit());
require('net').createServer({ allowHalfOpen: true }, (socket) => {
  pipeline(socket, session.request({ ':method': 'CONNECT', ':authority': 'host' }), socket, () => {});
}).listen(port, host);`;

const PROBE = `
const [host, port] = process.argv.slice(1);
const probe = () => require('net').connect(port, host, () => process.exit()).on('error', () => setTimeout(probe, 50));
probe();
setTimeout(() => process.exit(1), ${WAIT_MS});`;

/** Such as `localhost:11434`, for a web address on loopback. */
export function loopbackAddressOf(value: unknown): string | undefined {
  const url = typeof value === 'string' ? URL.parse(value) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol)) return undefined;
  const { hostname, port, protocol } = url;
  const isHere = isLoopback(url) || hostname === '0.0.0.0';
  return isHere ? `${hostname}:${port || (protocol === 'http:' ? 80 : 443)}` : undefined;
}

function split(address: string): [host: string, port: string] {
  const colon = address.lastIndexOf(':');
  return [address.slice(0, colon).replaceAll(/[[\]]/g, ''), address.slice(colon + 1)];
}

/** Inside it is never every interface, which would pass the model on to other containers. */
function inside(address: string): string[] {
  const [host, port] = split(address);
  return [['localhost', '0.0.0.0'].includes(host) ? '127.0.0.1' : host, port];
}

/** Resolves when the bridge has ended. Whatever the inside asks for, it leads only to `address`. */
export async function bridge(engine: Engine, container: string, address: string): Promise<void> {
  const { input, output } = await engine.exec(container, { Cmd: ['node', '-e', LISTEN, ...inside(address)] });
  const [host, port] = split(address);
  const server = createServer().on('stream', (stream) => {
    stream.respond();
    const socket = connect({ host, port: Number(port), allowHalfOpen: true });
    pipeline(stream, socket, stream, (error) => error && log.debug(`A connection to ${address} ended`, error));
  });
  server.emit('connection', Duplex.from({ readable: output, writable: input }));
  await new Promise((resolve) => input.on('close', resolve));
}

export async function awaitBridge(shell: Shell, address: string): Promise<void> {
  const { code } = await shell.run(['node', '-e', PROBE, ...inside(address)]);
  if (code === 0) return;
  const message =
    code === NOT_FOUND
      ? l10n.t(
          '{0} is on this machine, and the container needs Node.js to reach it. Use an image that has it.',
          address,
        )
      : l10n.t('{0} is on this machine, and the container cannot listen on that port. Use one above 1023.', address);
  throw new CanvasError('no-bridge', message);
}
