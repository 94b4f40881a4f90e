import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dialSupervisor, RENDEZVOUS, type Rendezvous } from '../../backends/managed/control';
import { layoutOf } from '../../backends/managed/layout';
import { newKey, randomId } from '../../common/keys';
import { withLock } from '../../common/lock';

/** The limit of macOS, which is the lowest. */
const LONGEST_SOCKET_PATH = 103;

/**
 * Makes this process the supervisor, unless there is one. What marks the winner is a socket that answers: unlike a
 * lock that goes stale, it holds through sleep and is free at once after a crash.
 */
export function standForElection(home: string, prepare: (listener: Server, token: string) => void): Promise<boolean> {
  const { run } = layoutOf(home);
  const file = join(run, RENDEZVOUS);
  return withLock(join(run, 'election'), async () => {
    const incumbent = await dialSupervisor(home);
    incumbent?.destroy();
    if (incumbent) return false;

    const token = newKey();
    const rendezvous: Rendezvous = { version: 1, pid: process.pid, socket: await socketPath(run), token };
    const listener = createServer();
    prepare(listener, token);
    await once(listener.listen(rendezvous.socket), 'listening');
    await writeFile(`${file}.new`, JSON.stringify(rendezvous), { mode: 0o600 });
    await rename(`${file}.new`, file);
    process.on('exit', () => rmSync(file, { force: true }));
    return true;
  });
}

async function socketPath(run: string): Promise<string> {
  if (process.platform === 'win32') return `\\\\.\\pipe\\agent-canvas-${randomId(16)}`;
  const path = join(run, 'socket');
  if (Buffer.byteLength(path) <= LONGEST_SOCKET_PATH) return rm(path, { force: true }).then(() => path);
  const folder = await mkdtemp(join(tmpdir(), 'agent-canvas-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'socket');
}
