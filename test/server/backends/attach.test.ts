import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import tls from 'node:tls';
import { inspect } from 'node:util';
import defaults from '../../../config/defaults.json';
import { createBackends } from '../../../extension/backends/create';
import type { Address } from '../../../extension/backends/server/address';
import type { Connection } from '../../../extension/backends/server/connection';
import { Lifetime } from '../../../extension/common/lifetime';
import { LocalShell } from '../../../extension/common/local-shell';
import { Catalog } from '../../../extension/conversations/catalog';
import { oldestInstall, startBareServer } from '../../support/bare-server';
import { scriptedModel } from '../../support/model';
import { runCommand } from '../../support/openhands-tools';
import { Frames, rawConversation } from '../../support/raw-conversation';
import { Relay } from '../../support/relay';
import { runPath, scratchFolder } from '../../support/scratch';
import { sharedServer } from '../../support/server';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';

describe('an attached server', () => {
  const opened = new Lifetime();
  let address: Address;
  let shell: LocalShell;
  let vault: MemoryVault;

  beforeEach(async () => {
    ({ address } = (await sharedServer()) as Connection);
    shell = new LocalShell(scratchFolder('home'));
    vault = new MemoryVault();
  });
  afterEach(() => opened.dispose());

  const openWindow = (options = {}) => opened.add(createBackends({ shell, root: runPath('ROOT'), vault, ...options }));
  async function relayed(options?: Parameters<typeof Relay.to>[1]) {
    const relay = await Relay.to(address.url, options);
    opened.add({ dispose: () => relay.close() });
    return relay;
  }

  it('appears in every window, is renamed and removed there, and has its key only in the vault', async () => {
    const [one, two] = [openWindow(), openWindow()];
    await one.attach({ name: ' Büro ', url: ` ${address.url}/\n`, key: `${address.key}\r\n` });
    const { id } = one.get('büro');
    await until(() => two.get('Büro').server);
    assert.equal((await two.get(id).shell()).local, false);
    assert.ok(!readFileSync(join(shell.home, 'backends.json'), 'utf8').includes(address.key));

    await one.saved!.save({ id, name: 'Office', route: { kind: 'attached', url: address.url }, key: address.key });
    await until(() => two.get('Office').server);
    await two.saved!.remove(id);
    await until(() => one.all().length === 1);
    assert.equal(await one.saved!.keyOf(id), undefined);
  });

  it('is not saved with a wrong key or a wrong path', async () => {
    const backends = openWindow();
    await assert.rejects(backends.attach({ name: 'A', url: address.url, key: 'a-wrong-key' }), { code: 'key-refused' });
    await assert.rejects(backends.attach({ name: 'A', url: `${address.url}/x`, key: address.key }), {
      code: 'not-a-server',
    });
    assert.deepEqual(backends.all(), [backends.managed]);
  });

  it('works behind TLS and a path prefix, once its certificate is trusted', async () => {
    const folder = scratchFolder();
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test';
    execFileSync('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], {
      cwd: folder,
      stdio: 'pipe',
    });
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name), 'utf8'));
    const relay = await relayed({ prefix: '/team/agents', tls: { key, cert } });
    const backends = openWindow();
    const attach = () => backends.attach({ name: 'Secure', url: relay.url, key: address.key });
    await assert.rejects(attach(), /self-signed certificate/);

    const usual = tls.getCACertificates();
    tls.setDefaultCACertificates([cert]);
    opened.add({ dispose: () => tls.setDefaultCACertificates(usual) });
    await attach();
    const server = await backends.get('Secure').connect();
    const { id } = await rawConversation(server);
    const frames = new Frames();
    server.follow(id, -1, frames.receive);
    await frames.until('transient');
    assert.deepEqual(
      relay.requests.filter((line) => !line.includes(' /team/agents/')),
      [],
    );
    await assert.rejects(backends.get('Secure').automationService(), { code: 'no-automation' });
  });

  it('says why it is down, and comes back by itself', async () => {
    const relay = await relayed();
    const backends = openWindow();
    await backends.attach({ name: 'Flaky', url: relay.url, key: address.key });
    const backend = backends.get('Flaky');
    relay.cut();
    const error = await until(() => backend.state.name === 'failed' && backend.state.error);
    assert.match(error.message, /^Flaky cannot be reached: /);
    relay.line = 'up';
    await until(() => backend.server);
  });

  it('names no key when a call times out', async () => {
    const relay = await relayed();
    const backends = openWindow();
    await backends.attach({ name: 'Asleep', url: relay.url, key: address.key });
    const { client } = await backends.get('Asleep').connect();
    relay.freeze();
    const body = { api_key: 'dummy-sent-key' };
    const error = await client.post('/api/conversations', body, { timeoutSeconds: 0.2 }).catch((failure) => failure);
    assert.equal(error.code, 'unreachable');
    const said = inspect(error, { depth: Infinity });
    assert.ok(!said.includes(address.key) && !said.includes(body.api_key), said);
    assert.ok(!relay.requests.join().includes(address.key));
  });

  it('stops at a key that is no longer taken, says so once, and goes on with a new one', async () => {
    const relay = await relayed();
    const backends = openWindow();
    const attach = () => backends.attach({ name: 'Rotated', url: relay.url, key: address.key });
    await attach();
    const backend = backends.get('Rotated');
    const { client } = await backend.connect();
    const failures: Error[] = [];
    backend.onDidChange(() => backend.state.name === 'failed' && failures.push(backend.state.error));

    relay.refusesKeys = true;
    await Promise.allSettled([client.conversations.countConversations(), client.settings.getSettings()]);
    const dials = () => relay.requests.filter((line) => line.includes('server_info')).length;
    const before = dials();
    // Longer than the first pauses between retries.
    await new Promise((resolve) => setTimeout(resolve, 800));
    assert.equal(dials(), before);
    assert.deepEqual(
      failures.map(({ code, fix }) => [code, fix.command]),
      [['key-refused', 'agentCanvas.updateBackendKey']],
    );

    relay.refusesKeys = false;
    await attach();
    assert.equal(backends.get('Rotated'), backend);
    assert.equal(backend.state.name, 'ready');
  });

  it('asks for the key in an editor whose vault does not have it', async () => {
    await openWindow().attach({ name: 'Shared', url: address.url, key: address.key });
    const other = openWindow({ vault: new MemoryVault() });
    await other.loaded;
    await assert.rejects(other.get('Shared').connect(), { code: 'key-refused', message: /does not have the key/ });
  });

  it('goes through kubectl port-forward, here a stand-in that speaks like it', async () => {
    const bin = scratchFolder('bin');
    const standIn = `#!${process.execPath}
const net = require('net'), [local, remote] = process.argv.at(-1).split(':').map(Number);
require('fs').writeFileSync(__dirname + '/arguments', process.argv.slice(2, -1).join(' '));
net.createServer((near) => near.on('error', () => {}).pipe(net.connect(remote, '127.0.0.1').on('error', () => {})).pipe(near))
  .listen(local, '127.0.0.1', () => console.log('Forwarding from 127.0.0.1:' + local + ' -> ' + remote));`;
    writeFileSync(join(bin, 'kubectl'), standIn, { mode: 0o755 });
    const backends = openWindow({ env: { ...process.env, PATH: bin } });
    const port = Number(new URL(address.url).port);
    const route = {
      kind: 'kubernetes',
      context: 'dev',
      namespace: 'agents',
      resource: 'service/canvas',
      port,
    } as const;
    const backend = await backends.saved!.save({ name: 'Cluster', route, key: address.key });
    assert.equal(backend.server?.version, defaults.server.version);
    const expected = '--context=dev --namespace=agents port-forward --address=127.0.0.1 service/canvas';
    assert.equal(readFileSync(join(bin, 'arguments'), 'utf8'), expected);
  });

  it('works at the oldest version that is accepted: events, changes, commands and files', async () => {
    const oldest = await startBareServer(await oldestInstall());
    try {
      const backends = openWindow();
      await backends.attach({ name: 'Old', url: oldest.url, key: oldest.key });
      const server = await backends.get('Old').connect();
      assert.equal(server.version, defaults.server.minimumVersion);
      assert.equal(server.shell.home, join(oldest.home, '.agent-canvas'));

      const remembered = [{ id: crypto.randomUUID() }, { id: crypto.randomUUID() }];
      const removed = [];
      const shelf = {
        known: () => remembered,
        get: (id) => remembered.find((one) => one.id === id),
        put() {},
        remove: (id) => removed.push(id),
      };
      const catalog = new Catalog(backends.get('Old'), shelf);
      await catalog.catchUp();
      catalog.dispose();
      assert.deepEqual(removed, [], 'an empty list starts no clean-up');

      const heard: unknown[] = [];
      server.onDidChangeConversations((id) => heard.push(id));
      const { id, say } = await rawConversation(server);
      await until(() => heard.includes(undefined));
      const frames = new Frames();
      server.follow(id, -1, frames.receive);
      await frames.until('caught_up');
      await say((await scriptedModel()).script(runCommand('echo $((6 * 7))x'), { text: 'All done' }).prompt(), true);
      await frames.untilText('42x');
      await frames.untilText('All done');
      await until(async () => heard.includes(id) || !(await say('Once more')), 'news of the conversation');

      const bytes = Buffer.alloc(2_000_000, Buffer.from([0, 255, 13, 10, 128]));
      await server.shell.writeFile(join(oldest.home, 'a b', 'large'), bytes);
      assert.ok(bytes.equals((await server.shell.readFile(join(oldest.home, 'a b', 'large')))!));
    } finally {
      opened.dispose();
      await oldest.stop();
    }
  });
});
