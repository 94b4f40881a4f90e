import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Companions } from '../../../extension/backends/companions';
import { encryptionKey, setEncryptionKeyAside } from '../../../extension/backends/managed/encryption-key';
import { userEnvironment } from '../../../extension/backends/managed/environment';
import { SharedWork } from '../../../extension/backends/shared-work';
import { LocalShell } from '../../../extension/common/local-shell';
import { scratchFolder } from '../../support/scratch';
import { MemoryVault } from '../../support/vault';

describe('the server’s environment', () => {
  it('keeps the user’s variables, and drops the editor’s and another server’s', async () => {
    const env = await userEnvironment({
      JAVA_HOME: '/j',
      VSCODE_IPC_HOOK_CLI: 'x',
      OH_SESSION_API_KEYS_0: 'x',
      SESSION_API_KEY: 'x',
    });
    assert.deepEqual(Object.keys(env).sort(), ['JAVA_HOME', 'NO_PROXY', 'PATH', 'no_proxy']);
  });

  it('uses the editor’s proxy where none is set, and never for loopback', async () => {
    const env = await userEnvironment({ no_proxy: 'corp.test, localhost' }, 'http://editor.test');
    assert.deepEqual([env.HTTPS_PROXY, env.NO_PROXY], ['http://editor.test', 'corp.test,localhost,127.0.0.1,::1']);
    assert.equal(
      (await userEnvironment({ https_proxy: 'http://own.test' }, 'http://editor.test')).HTTPS_PROXY,
      undefined,
    );
  });
});

describe('the encryption key', () => {
  it('is one for windows that start together, and stays off the disk where there is a vault', async () => {
    const [shell, vault] = [new LocalShell(scratchFolder()), new MemoryVault()];
    const [one, two] = await Promise.all([encryptionKey(shell, vault), encryptionKey(shell, vault)]);
    assert.equal(one, two);
    assert.ok(!readFileSync(join(shell.home, 'server', 'encryption-key.json'), 'utf8').includes(one));
  });

  it('is the same for every client of a remote host', async () => {
    const shell = new LocalShell(scratchFolder());
    assert.equal(await encryptionKey(shell), await encryptionKey(shell, new MemoryVault()));
  });

  it('is reported when it is lost, and replaced only on request, with the old settings kept', async () => {
    const [shell, emptied] = [new LocalShell(scratchFolder()), new MemoryVault()];
    const lost = await encryptionKey(shell, new MemoryVault());
    const server = join(shell.home, 'server');
    await shell.writeFile(join(server, 'settings', 'secrets.json'), 'encrypted');
    await assert.rejects(encryptionKey(shell, emptied), { code: 'encryption-key-lost' });

    await setEncryptionKeyAside(shell.home);
    assert.notEqual(await encryptionKey(shell, emptied), lost);
    const kept = readdirSync(server).find((name) => name.startsWith('settings.before-'))!;
    assert.ok(existsSync(join(server, kept, 'secrets.json')));
  });
});

describe('the launcher of companions', () => {
  it('runs a companion after an update has removed the extension and its Node', async () => {
    const [root, shell] = [scratchFolder('extension'), new LocalShell(scratchFolder('my home'))];
    mkdirSync(join(root, 'dist', 'companion'), { recursive: true });
    writeFileSync(join(root, 'dist', 'companion', 'gate.js'), 'console.log(JSON.stringify(process.argv.slice(2)))');
    const command = [...(await new Companions(root).command(shell, 'gate')), 'a b'];
    assert.equal(String((await shell.run(command)).stdout), '["a b"]\n');

    await shell.remove(root);
    writeFileSync(join(dirname(command[0]), 'node-path'), '/removed/by/the/update/node\n');
    const updated = join(shell.home, '.vscode-server/cli/servers/Stable-new/server/node');
    await shell.writeFile(updated, `#!/bin/sh\necho updated >&2; exec '${process.execPath}' "$@"`, 0o755);
    await shell.writeFile(join(shell.home, 'old', 'node'), '#!/bin/sh\nexit 1', 0o755);
    const { stdout, stderr } = await shell.run(command, {
      env: { HOME: shell.home, PATH: `${shell.home}/old:/usr/bin:/bin` },
    });
    assert.deepEqual([String(stdout), stderr.includes('updated')], ['["a b"]\n', true]);
  });

  it('gives Node 20 the gate, and looks further for the runner, which cannot load in it', async () => {
    const [root, shell] = [scratchFolder('extension'), new LocalShell(scratchFolder())];
    await shell.writeFile(join(root, 'dist', 'companion', 'gate.js'), '');
    const [launcher] = await new Companions(root).command(shell, 'gate');
    await shell.remove(join(dirname(launcher), 'node-path'));
    const nodes = { 'old/node': 20, '.vscode-server/bin/new/node': 22 };
    for (const [path, major] of Object.entries(nodes)) {
      const pretend = `Object.defineProperty(process.versions, 'node', { value: '${major}.0.0' })`;
      const script = `#!/bin/sh\n[ "$1" != -e ] || exec '${process.execPath}' -e "${pretend}; $2"\nprintf ${major}`;
      await shell.writeFile(join(shell.home, path), script, 0o755);
    }
    const env = { HOME: shell.home, PATH: `${shell.home}/old:/usr/bin:/bin` };
    const chosenFor = async (name) => String((await shell.run([launcher, name], { env })).stdout);
    assert.deepEqual([await chosenFor('gate'), await chosenFor('runner')], ['20', '22']);
  });
});

describe('shared work', () => {
  it('goes on for those who still wait, and is cancelled with the last of them', async () => {
    const signals: AbortSignal[] = [];
    const work = new SharedWork(({ signal }) => {
      signals.push(signal);
      return signals.length > 1
        ? Promise.resolve('anew')
        : new Promise((_, reject) => signal.addEventListener('abort', reject));
    });
    const callers = [new AbortController(), new AbortController()];
    const results = callers.map(({ signal }) => work.join({ signal }));
    for (const [index, caller] of callers.entries()) {
      await Promise.resolve();
      caller.abort();
      await assert.rejects(results[index], { name: 'AbortError' });
      assert.deepEqual(
        signals.map(({ aborted }) => aborted),
        [index === 1],
      );
    }
    assert.equal(await work.join(), 'anew');
  });
});
