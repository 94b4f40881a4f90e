import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { openTunnel } from '../../../extension/backends/remote/tunnel';
import { isAlive } from '../../support/processes';
import { runPath, scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';

describe('A tunnel whose program ignores its input', () => {
  it('ends when its window is killed', async () => {
    const file = join(scratchFolder(), 'pid');
    const window = `require('./extension/backends/remote/tunnel').openTunnel(
      { command: () => ['sh', '-c', 'echo $$ > "$0"; echo open; exec sleep 600', process.argv[1]], isOpen: Boolean, ignoresInput: true },
      { port: 1 },
      { env: process.env, signal: new AbortController().signal },
    ).then(() => console.log('open'))`;
    const options = { cwd: runPath('ROOT'), reject: false };
    const child = execa(process.execPath, ['-r', './config/scripts/typescript.cjs', '-e', window, file], options);
    await once(child.stdout, 'data');
    const pid = Number(readFileSync(file, 'utf8'));
    assert.ok(isAlive(pid));
    process.kill(child.pid!, 'SIGKILL');
    await until(() => !isAlive(pid), 'the tunnel to end');
  });

  it('names a program that is missing', async () => {
    const forwarder = { command: () => ['no-such-kubectl'], isOpen: () => false, ignoresInput: true };
    const opening = openTunnel(forwarder, { port: 1 }, { env: {}, signal: new AbortController().signal });
    await assert.rejects(opening, { code: 'no-program', message: /^no-such-kubectl was not found/ });
  });
});
