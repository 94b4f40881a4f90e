import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import defaults from '../../../config/defaults.json';
import { userEnvironment } from '../../../extension/backends/managed/environment';
import { Install, type ServerSource } from '../../../extension/backends/managed/install';
import { downloadUv } from '../../../extension/backends/managed/uv-download';
import { findUv, requireUv } from '../../../extension/backends/managed/uv';
import { isAlive } from '../../support/processes';
import { runPath, scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';

describe('installing the server', () => {
  let home: string;
  beforeEach(() => (home = scratchFolder('my home')));

  function program(path: string, script = '') {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return path;
  }

  /** With a uv that makes the environment's Python, and then does `pip` in place of installing. */
  async function installWith(pip: string, source?: ServerSource) {
    const venv = 'for last; do :; done; mkdir -p "$last/bin"; : > "$last/bin/python"';
    program(
      join(home, '.local/bin/uv'),
      `echo "$*" >> "$HOME/calls"; if [ "$1" = venv ]; then ${venv}; else ${pip}; fi`,
    );
    return Install.of({ home, root: runPath('ROOT'), env: await userEnvironment({ HOME: home, PATH: '' }), source });
  }
  const calls = () => readFileSync(join(home, 'calls'), 'utf8').trim().split('\n');

  it('finds uv and the newest Node of nvm from a bare PATH, behind what the user has put first', async () => {
    const uv = program(join(home, '.local/bin/uv'));
    for (const version of ['v9.11.2', 'v22.1.0']) program(join(home, '.nvm/versions/node', version, 'bin/node'));
    const env = await userEnvironment({ HOME: home, PATH: '/own' });
    assert.equal(await findUv(home, env), uv);
    assert.match(env.PATH, /^\/own:.*\/v22\.1\.0\/bin:/);
  });

  it('names a missing uv, and offers to fetch it', async () => {
    await assert.rejects(requireUv(home, { PATH: home }), {
      code: 'no-uv',
      fix: { label: 'Download uv', command: 'agentCanvas.installUv' },
    });
  });

  it('takes a download of uv only with the pinned checksum', async () => {
    const wheel = zipSync({
      'uv-1.data/scripts/uvx': Buffer.from('other'),
      'uv-1.data/scripts/uv': Buffer.from('program'),
    });
    const server = createServer((_, response) => response.end(wheel)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/uv.whl`;
    const sha256 = createHash('sha256').update(wheel).digest('hex');
    assert.equal(Buffer.from(await downloadUv('test', {}, { url, sha256 })).toString(), 'program');
    await assert.rejects(downloadUv('test', {}, { url, sha256: '0' }), { code: 'bad-download' });
    server.close();
  });

  it('installs only what the lock names, by its hashes, and once for callers that come together', async () => {
    const install = await installWith('true');
    await Promise.all([install.ensure(), install.ensure()]);
    assert.equal(calls().length, 2);
    assert.match(calls()[1], /--compile-bytecode --require-hashes --no-deps -r /);

    const entries = readFileSync(join(runPath('ROOT'), 'config/python/requirements.lock'), 'utf8').split(/\n(?=\w)/);
    assert.deepEqual(
      entries.filter((entry) => !/^[\w.-]+==.*--hash=sha256:/s.test(entry)),
      [],
    );
    for (const pin of [`agent-server==${defaults.server.version}`, `automation==${defaults.automation.version}`]) {
      assert.ok(
        entries.some((entry) => entry.startsWith(`openhands-${pin} `)),
        pin,
      );
    }
  });

  it('fails at once with the installer’s output, and leaves nothing to be mistaken for an install', async () => {
    const install = await installWith('echo "error: No space left" >&2; exit 1');
    await assert.rejects(install.ensure(), { code: 'install-failed', message: /No space left/ });
    assert.equal(existsSync(install.folder), false);
  });

  it('shows the progress of a slow install, and ends it when cancelled', async () => {
    const install = await installWith('sleep 600 & echo "Downloading $!"; wait');
    const cancellation = new AbortController();
    const reports: string[] = [];
    const installing = install.ensure({ signal: cancellation.signal, report: (line) => reports.push(line) });
    const pid = await until(() => Number(/Downloading (\d+)/.exec(reports.join())?.[1]));
    assert.equal(await install.isComplete(), false);
    cancellation.abort();
    await assert.rejects(installing, { name: 'AbortError' });
    assert.equal(existsSync(install.folder), false);
    await until(() => !isAlive(pid));
  });

  it('puts another version, a git ref or a checkout on top of the lock, each in a place of its own', async () => {
    const checkout = scratchFolder('sdk');
    for (const name of ['agent-server', 'sdk', 'tools', 'workspace']) mkdirSync(join(checkout, `openhands-${name}`));
    const expected: [ServerSource, string][] = [
      [{ version: ' v1.57.0 ' }, 'openhands-tools==1.57.0'],
      [{ version: '1.57.0', gitRef: 'fix/x' }, '@fix/x#subdirectory=openhands-sdk'],
      [{ gitRef: 'main', localPath: checkout }, `-e ${checkout}/openhands-workspace`],
    ];
    for (const [source, argument] of expected) {
      await (await installWith('true', source)).ensure();
      assert.ok(calls().at(-1)!.includes(argument), argument);
    }
    assert.equal(readdirSync(join(home, 'installs', 'server')).length, 3);
    for (const source of [{ version: 'latest' }, { gitRef: '--force' }, { localPath: home }]) {
      await assert.rejects(installWith('true', source), { code: 'bad-setting' });
    }
  });

  it('removes the installs that have long been unused, and no others', async () => {
    const installs: Install[] = [];
    for (const version of ['1.55.0', '1.56.0', '1.57.0']) installs.push(await installWith('true', { version }));
    for (const install of installs) await install.ensure();
    const [abandoned, , current] = installs;
    for (const { folder } of [abandoned, current]) utimesSync(join(folder, 'complete'), 0, 0);
    await current.ensure();
    await current.prune();
    assert.deepEqual(
      installs.map(({ folder }) => existsSync(folder)),
      [false, true, true],
    );
  });
});
