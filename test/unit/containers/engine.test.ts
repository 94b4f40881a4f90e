import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import defaults from '../../../config/defaults.json';
import { findSocket } from '../../../extension/backends/containers/endpoint';
import { Engine } from '../../../extension/backends/containers/engine';
import { ContainerFiles } from '../../../extension/backends/containers/files';
import { loopbackAddressOf } from '../../../extension/backends/containers/loopback';
import { checkSettings, sharedFolders } from '../../../extension/backends/containers/settings';
import { specOf } from '../../../extension/backends/containers/spec';
import { LocalShell } from '../../../extension/common/local-shell';
import { scratchFolder } from '../../support/scratch';

const shell = new LocalShell();

describe('the settings of containers', () => {
  it('take a pasted image and folder as their clean forms, and an empty image as the pinned one', () => {
    assert.equal(checkSettings({ image: ' mine:1\n' }).image, 'mine:1');
    assert.equal(checkSettings({ image: ' ' }).image, defaults.container.image);
    const folders = sharedFolders(checkSettings({ folders: { ' ~/my agent/ ': 'read' } }));
    assert.deepEqual(folders, [{ path: join(homedir(), 'my agent'), readOnly: true }]);
  });

  it('name the value that cannot be used', () => {
    assert.throws(() => checkSettings({ cpus: '2' }), /agentCanvas\.container\.cpus/);
    assert.throws(() => checkSettings({ folders: { '/data': 'rw' } }), /agentCanvas\.container\.folders/);
    assert.throws(() => sharedFolders(checkSettings({ folders: { data: 'read' } })), /not a full path/);
  });

  it('bridge only web addresses on loopback', () => {
    const values = [
      'http://LOCALHOST:11434/v1',
      'https://[::1]/',
      'http://127.0.0.1.example.com',
      'postgres://localhost:5432',
      'key',
    ];
    assert.deepEqual(values.map(loopbackAddressOf), ['localhost:11434', '[::1]:443', undefined, undefined, undefined]);
  });
});

// Windows has no containers of ours.
if (process.platform !== 'win32') {
  describe('the container engine', () => {
    it('is the one that DOCKER_HOST names, or else that of the current context', async () => {
      const DOCKER_CONFIG = scratchFolder('docker');
      const meta = join(
        DOCKER_CONFIG,
        'contexts',
        'meta',
        createHash('sha256').update('colima').digest('hex'),
        'meta.json',
      );
      await shell.writeFile(meta, JSON.stringify({ Endpoints: { docker: { Host: 'unix:///my vm/docker.sock' } } }));
      await shell.writeFile(join(DOCKER_CONFIG, 'config.json'), '\uFEFF{\r\n"currentContext": "colima"\r\n}');
      assert.equal(await findSocket(shell, { DOCKER_CONFIG }), '/my vm/docker.sock');
      assert.equal(await findSocket(shell, { DOCKER_CONFIG, DOCKER_HOST: 'unix:///other.sock\n' }), '/other.sock');
      await assert.rejects(findSocket(shell, { DOCKER_CONFIG, DOCKER_CONTEXT: 'gone' }), /no context “gone”/);
    });

    it('is refused when it is on another machine', async () => {
      await assert.rejects(findSocket(shell, { DOCKER_HOST: 'ssh://box.invalid' }), /not a socket of this machine/);
    });

    it('is named, with what to do, when it does not answer', async () => {
      const socket = join(scratchFolder(), 'none.sock');
      await assert.rejects(
        new Engine(socket).traits(),
        ({ message }) => message.includes(socket) && /Start Docker/.test(message),
      );
    });

    it('is asked for the user’s own uid in the way that its mode needs, and for no more processors than it has', () => {
      const spec = (traits: object) =>
        specOf(new ContainerFiles(shell, 'id'), [], checkSettings(), { cpus: 1, ...traits });
      assert.equal(spec({ isRootless: true }).User, '0:0');
      assert.equal(spec({ isRootless: true, isPodman: true }).HostConfig!.UsernsMode, 'keep-id');
      assert.deepEqual([spec({}).HostConfig!.UsernsMode, spec({}).HostConfig!.NanoCpus], [undefined, 1e9]);
    });
  });
}
