import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createBackends } from '../../../extension/backends/create';
import { CommandRunner } from '../../../extension/backends/remote/command-runner';
import { RemoteFiles } from '../../../extension/backends/remote/files';
import { cleanKey, cleanName, cleanUrl, cleanWord } from '../../../extension/backends/remote/input';
import { wayOf } from '../../../extension/backends/remote/routes';
import { sshHosts } from '../../../extension/backends/remote/ssh-hosts';
import { LocalShell } from '../../../extension/common/local-shell';
import { runPath, scratchFolder } from '../../support/scratch';
import { MemoryVault } from '../../support/vault';

describe('what a user types to add a backend', () => {
  it('is cleaned', () => {
    assert.equal(cleanUrl(' Agents.Example.test/canvas/#/home\n'), 'https://agents.example.test/canvas');
    assert.equal(cleanUrl('localhost:8000'), 'http://localhost:8000');
    assert.equal(cleanKey('\ufeffkey\r\n'), 'key');
    assert.equal(cleanWord(' me@host '), 'me@host');
  });

  it('is refused when it would leak a key, pass for an option or repeat a name', () => {
    const bad = [
      () => cleanUrl('https://me:key@example.test'),
      () => cleanUrl('https://example.test/?session_api_key=key'),
      () => cleanUrl('ftp://example.test'),
      () => cleanKey('two\nlines'),
      () => cleanWord('-v'),
      () => cleanWord('host -p 22'),
      () => cleanName(' LOCAL', ['Local']),
      () => cleanName('x'.repeat(81), []),
    ];
    for (const attempt of bad) assert.throws(attempt, { code: 'bad-input' }, String(attempt));
  });

  it('may be plain HTTP only on loopback, or with consent', () => {
    for (const url of ['http://example.test', 'http://127.0.0.1.example.test', 'http://localhost.example.test']) {
      assert.throws(() => wayOf({ kind: 'attached', url }), { code: 'plain-http' });
      assert.equal(wayOf({ kind: 'attached', url, allowPlainHttp: true }).label, url);
    }
    for (const url of ['http://localhost:1', 'http://127.0.0.2', 'http://[::1]:8000'])
      assert.equal(wayOf({ kind: 'attached', url }).label, url);
  });

  it('can be a host of the SSH configuration, however that was saved', async () => {
    const home = scratchFolder();
    mkdirSync(join(home, '.ssh', 'more'), { recursive: true });
    const config =
      '\ufeffHost one "two" *.corp # note\r\n  HostName not-this\r\nInclude more/* ~/extra config\r\nhost=three !no\r\n';
    writeFileSync(join(home, '.ssh', 'config'), config);
    writeFileSync(join(home, '.ssh', 'more', 'a'), 'Host included\n');
    writeFileSync(join(home, 'extra'), 'Host extra\n');
    assert.deepEqual(await sshHosts(home), ['one', 'two', 'included', 'extra', 'three']);
  });
});

describe('attaching', () => {
  const open = (home = scratchFolder()) =>
    createBackends({ shell: new LocalShell(home), root: runPath('ROOT'), vault: new MemoryVault() });

  for (const [code, body] of [
    ['not-a-server', '<html>Another program</html>'],
    ['old-server', '{"version":"1.48.9","uptime":1}'],
  ]) {
    it(`withholds the key from what answers ${body}`, async () => {
      const seen: unknown[] = [];
      const other = createServer((request, response) => {
        seen.push(request.headers);
        response.setHeader('content-type', body.startsWith('{') ? 'application/json' : 'text/html').end(body);
      });
      await once(other.listen(0, '127.0.0.1'), 'listening');
      const backends = open();
      const url = `127.0.0.1:${(other.address() as AddressInfo).port}`;
      await assert.rejects(backends.attach({ name: 'Other', url, key: 'dummy-backend-key' }), { code });
      backends.dispose();
      other.close();
      assert.deepEqual([seen.length, JSON.stringify(seen).includes('dummy-backend-key')], [1, false]);
    });
  }

  it('reports a damaged list of backends, and leaves it as it is', async () => {
    const file = join(scratchFolder(), 'backends.json');
    writeFileSync(file, '{"version":1,"data":[{');
    const backends = open(join(file, '..'));
    const error = await new Promise<Error>((resolve) => backends.saved!.onUnreadable(resolve));
    await assert.rejects(backends.saved!.remove('any'), { code: 'damaged-file' });
    backends.dispose();
    assert.ok(error.message.includes(file));
    assert.equal(readFileSync(file, 'utf8'), '{"version":1,"data":[{');
  });
});

describe('files and commands through a shell', () => {
  const shell = new LocalShell();

  it('lists, describes and renames entries of any name, and never replaces one unasked', async () => {
    const [files, folder] = [new RemoteFiles(shell), scratchFolder()];
    for (const name of ['-n', '..dots', 'ação\n日本']) writeFileSync(join(folder, name), 'abc');
    await files.makeFolder(join(folder, '.sub'));
    symlinkSync('.sub', join(folder, 'link'));
    symlinkSync('nowhere', join(folder, 'broken'));
    const listed = (await files.list(folder)).map(
      ({ name, kind, isLink }) => `${name} ${kind}${isLink ? ' link' : ''}`,
    );
    assert.deepEqual(listed.sort(), [
      '-n file',
      '..dots file',
      '.sub folder',
      'ação\n日本 file',
      'broken other link',
      'link folder link',
    ]);

    const { size, modifiedMs } = await files.stat(join(folder, '-n'));
    assert.ok(size === 3 && Math.abs(modifiedMs - Date.now()) < 600_000);
    await assert.rejects(files.stat(join(folder, 'missing')), { code: 'missing' });
    await assert.rejects(files.rename(join(folder, '-n'), join(folder, '..dots'), false), { code: 'exists' });
    await files.rename(join(folder, '-n'), join(folder, '.sub', 'moved'), false);
    await assert.rejects(files.removeEmpty(join(folder, '.sub')), /not empty/);
  });

  it('prints a command’s output while it runs, and remembers its folder', async () => {
    const folder = scratchFolder();
    const runner = new CommandRunner(async () => shell, folder);
    let printed = '';
    const print = (text: string) => (printed += text).includes('early') && writeFileSync(join(folder, 'go'), '');
    const line = 'echo early; until [ -e go ]; do sleep 0.05; done; mkdir "a b"; cd "a b"; echo late >&2; false';
    assert.equal(await runner.run(line, print, AbortSignal.timeout(60_000)), 1);
    assert.deepEqual([printed, runner.directory], ['early\nlate\n', join(folder, 'a b')]);
  });
});
