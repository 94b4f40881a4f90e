import * as l10n from '@vscode/l10n';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { execa } from 'execa';
import { CanvasError, hasCode } from '../../common/errors';
import type { Disposable } from '../../common/lifetime';
import { NOT_FOUND } from '../../common/shell';

const OPEN_MS = 60_000;
const LINES_IN_ERROR = 3;
const UNTIL_INPUT_ENDS = ['/bin/sh', '-c', 'exec 3<&0; (read -r _ <&3; kill $$) >/dev/null 2>&1 & exec "$@"', 'sh'];

/** A way to a server's port, for as long as it is open. */
export interface Passage extends Disposable {
  url: string;
  /** Where `/api/automation` is served. */
  automationUrl: string;
  /** Gives the reason, if it closes by itself. */
  closed?: Promise<Error>;
}

interface Forward {
  local: number;
  remote: number;
}

/** A program that forwards loopback ports until it ends. */
export interface Forwarder {
  command(forwards: Forward[]): string[];
  /** Whether its output so far says that it holds the local ports. Until then, something else might. */
  isOpen(output: string, forwards: Forward[]): boolean;
  /** It goes on after its input has ended. */
  ignoresInput?: boolean;
  /** The error for output that means that trying again will not help. */
  refusal?(output: string): Error | undefined;
}

export interface Reaching {
  env: Record<string, string>;
  signal: AbortSignal;
}

export async function openTunnel(
  forwarder: Forwarder,
  ports: { port: number; automationPort?: number },
  { env, signal }: Reaching,
): Promise<Passage> {
  const forwards = await withFreePorts([ports.port, ...(ports.automationPort ? [ports.automationPort] : [])]);
  const command = forwarder.command(forwards);
  const [program = ''] = command;
  const [file = '', ...args] =
    forwarder.ignoresInput && process.platform !== 'win32' ? [...UNTIL_INPUT_ENDS, ...command] : command;
  // Its stdin stays open for as long as this process lives, which is how it learns that a window has crashed.
  const child = execa(file, args, {
    env,
    extendEnv: false,
    all: true,
    buffer: false,
    reject: false,
    killDescendants: true,
  });
  const opened = Promise.withResolvers<undefined>();
  let output = '';
  child.all.setEncoding('utf8').on('data', (text: string) => {
    output = (output + text).slice(-8000);
    if (forwarder.isOpen(output, forwards)) opened.resolve(undefined);
  });
  const closed = child.then((result) => {
    if (hasCode(result, 'ENOENT') || (file !== program && result.exitCode === NOT_FOUND))
      return new CanvasError('no-program', l10n.t('{0} was not found. Install it, or add it to your PATH.', program));
    const reason = output.trim().split(/\r?\n/).slice(-LINES_IN_ERROR).join(' ');
    return (
      forwarder.refusal?.(output) ??
      new CanvasError('unreachable', l10n.t('The tunnel through {0} closed. {1}', program, reason))
    );
  });

  const dispose = () => child.kill();
  const giveUp = AbortSignal.any([signal, AbortSignal.timeout(OPEN_MS)]);
  giveUp.addEventListener('abort', dispose);
  if (giveUp.aborted) dispose();
  const failure = await Promise.race([opened.promise, closed]);
  giveUp.removeEventListener('abort', dispose);
  if (failure) throw failure;
  const [url = '', automationUrl = url] = forwards.map(({ local }) => `http://127.0.0.1:${local}`);
  return { url, automationUrl, closed, dispose };
}

async function withFreePorts(remotes: number[]): Promise<Forward[]> {
  const probes = remotes.map((remote) => ({ remote, server: createServer().listen(0, '127.0.0.1') }));
  await Promise.all(probes.map(({ server }) => once(server, 'listening')));
  const forwards = probes.map(({ remote, server }) => ({ remote, local: (server.address() as AddressInfo).port }));
  await Promise.all(probes.map(({ server }) => once(server.close(), 'close')));
  return forwards;
}
