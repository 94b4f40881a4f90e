import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { Companions } from '../../../extension/backends/companions';
import { createBackends } from '../../../extension/backends/create';
import { encryptionKey } from '../../../extension/backends/managed/encryption-key';
import type { ManagedBackend } from '../../../extension/backends/managed/managed';
import { spawnSupervisor } from '../../../extension/backends/managed/supervisor-link';
import { LocalShell } from '../../../extension/common/local-shell';
import { addPricedModel } from '../../support/agents';
import { serverInstall } from '../../support/bare-server';
import { features } from '../../support/conversations';
import { scriptedModel } from '../../support/model';
import { runCommand } from '../../support/openhands-tools';
import { isAlive } from '../../support/processes';
import { rawConversation } from '../../support/raw-conversation';
import { runPath, scratchFolder, scratchHome } from '../../support/scratch';
import { Hold } from '../../support/script';
import { until } from '../../support/until';
import { startTask } from '../conversations/setup';

const LINGER_MS = 150;

/** Starting a server is slow, so these share one home, and each leaves a state from which any other can begin. */
describe('the supervisor', function () {
  this.timeout(300_000);
  let shell: LocalShell;
  let proxy: Awaited<ReturnType<typeof listener>>;
  let env: Record<string, string>;
  const windows: ManagedBackend[] = [];

  async function listener(status: number, port = 0) {
    const seen: string[] = [];
    const server: Server = createServer((request, response) => {
      seen.push(`${request.url} ${JSON.stringify(request.headers)}`);
      response.writeHead(status).end('{}');
    });
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return { seen, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
  }

  function openWindow() {
    const { managed } = createBackends({ shell, root: runPath('ROOT'), env, lingerMs: LINGER_MS });
    windows.push(managed);
    return managed;
  }
  const closeWindows = () => windows.splice(0).forEach((window) => window.dispose());
  const supervisorPid = () => JSON.parse(readFileSync(join(shell.home, 'run', 'supervisor.json'), 'utf8')).pid;
  const serverPid = async (window: ManagedBackend) =>
    Number((await (await window.connect()).client.bash.executeCommand('echo $PPID')).stdout);
  const replaced = (window: ManagedBackend, old = window.server) =>
    until(() => window.server !== old && window.server, 'a new server', 200_000);

  before(async () => {
    shell = new LocalShell(scratchHome());
    proxy = await listener(502);
    env = {
      ...process.env,
      HTTP_PROXY: proxy.url,
      NO_PROXY: '',
      no_proxy: '',
      SSL_CERT_DIR: shell.home,
      OH_SECRET_KEY: 'of-another-install',
    };
  });
  afterEach(() => {
    // One window stays, and keeps the server for the next test.
    for (const window of windows.splice(1)) window.dispose();
  });
  after(async () => {
    await openWindow().stop();
    closeWindows();
    proxy.close();
  });

  it('gives two windows that start together one server, which takes the conversations of both, and signals no recycled process', async () => {
    // A crash has left a record, whose process id now belongs to another program.
    const bystander = spawn('sleep', ['600']);
    const stale = { version: 1, pid: bystander.pid, socket: join(shell.home, 'run', 'socket'), token: 'stale' };
    await shell.writeFile(join(shell.home, 'run', 'supervisor.json'), JSON.stringify(stale));
    const [one, two] = [openWindow(), openWindow()];
    const servers = await Promise.all([one.connect(), two.connect()]);
    assert.deepEqual(one.server!.address, two.server!.address);
    const before = await servers[0].client.conversations.countConversations();
    await Promise.all(servers.flatMap((server) => Array.from({ length: 20 }, () => rawConversation(server))));
    assert.equal(await servers[1].client.conversations.countConversations(), before + 40);
    assert.equal(bystander.signalCode, null);
    bystander.kill();
  });

  it('passes proxy and CA settings to agents, keeps loopback off the proxy, and ends their whole tree on stop', async () => {
    const [window, other] = [openWindow(), openWindow()];
    const server = await window.connect();
    await other.connect();
    const heard: unknown[] = [];
    server.onDidChangeConversations((id) => heard.push(id));
    const daemon = `python3 -c 'import os,time\nif os.fork()==0:\n os.setsid();open("daemon","w").write(str(os.getpid()));time.sleep(600)'`;
    const script = (await scriptedModel()).script(
      runCommand(`env > env; ${daemon}; sh -c 'echo $$ > child; exec sleep 600'`),
    );
    const { id, folder, say } = await rawConversation(server);
    await say(script.prompt(), true);
    const pidIn = (name: string) => until(() => Number(readFileSync(join(folder, name), 'utf8')));
    const pids = [await pidIn('daemon'), await pidIn('child'), await serverPid(window), supervisorPid()];
    await until(() => heard.includes(id));

    const seen = readFileSync(join(folder, 'env'), 'utf8');
    assert.ok(seen.includes(`HTTP_PROXY=${proxy.url}\n`) && seen.includes(`SSL_CERT_DIR=${shell.home}\n`));
    for (const key of [
      window.server!.address.key,
      await encryptionKey(shell),
      'of-another-install',
      'ELECTRON_RUN_AS_NODE',
    ])
      assert.ok(!seen.includes(key), key);
    assert.deepEqual(proxy.seen, []);

    await window.stop();
    await until(() => !pids.some(isAlive), 'every process to end', 15_000);
    await until(() => other.state.name === 'stopped');
    assert.equal(window.state.name, 'stopped');
  });

  it('reports a server that cannot start with its output, and starts afresh when asked again', async () => {
    const broken = new LocalShell(scratchFolder('home'));
    const { managed } = createBackends({ shell: broken, root: runPath('ROOT') });
    const { folder, python } = await managed.install();
    await broken.writeFile(join(folder, 'complete'), '');
    try {
      for (const reason of ['ImportError: one', 'ImportError: two']) {
        await broken.writeFile(python, `#!/bin/sh\necho '${reason}' >&2; exit 1`, 0o755);
        await assert.rejects(managed.connect(), { code: 'server-failed', message: new RegExp(reason) });
        assert.equal(managed.state.name, 'failed');
      }
    } finally {
      await managed.stop();
      managed.dispose();
    }
  });

  it('takes another port when something holds its own, and tells the occupant nothing', async () => {
    const window = openWindow();
    await window.stop();
    const occupant = await listener(200);
    await shell.writeFile(join(shell.home, 'server', 'port'), new URL(occupant.url).port);
    await window.connect();
    occupant.close();
    assert.notEqual(window.server!.address.url, occupant.url);
    assert.deepEqual(occupant.seen, []);
  });

  it('starts a server that crashed again, on the same port, with a new key and without its leftovers', async () => {
    const window = openWindow();
    const { client } = await window.connect();
    const { address } = window.server!;
    const { id } = await rawConversation({ client });
    const leftover = Number((await client.bash.executeCommand('sleep 600 > /dev/null 2>&1 & echo $!')).stdout);

    const restarted = replaced(window);
    process.kill(await serverPid(window), 'SIGKILL');
    const server = await restarted;
    assert.equal(server.address.url, address.url);
    assert.notEqual(server.address.key, address.key);
    assert.equal((await server.client.conversations.getConversation(id)).id, id);
    assert.equal(isAlive(leftover), false);
  });

  it('leaves no server behind when it is killed, and is replaced by an open window', async () => {
    const window = openWindow();
    const orphan = await serverPid(window);
    const { url } = window.server!.address;
    const restarted = replaced(window);
    process.kill(supervisorPid(), 'SIGKILL');
    assert.equal((await restarted).address.url, url);
    assert.equal(isAlive(orphan), false);
  });

  it('stays for a turn with no window, and gives way to a later release only once the turn is over', async () => {
    await openWindow().stop();
    closeWindows();
    const launch = {
      home: shell.home,
      python: (await serverInstall()).python,
      encryptionKey: await encryptionKey(shell),
    };
    const program = await new Companions(runPath('ROOT')).copy(shell, 'supervisor');
    // A later release asks for nothing until it has its own install, which this window cannot make.
    const joined = createBackends({ shell, root: shell.home, env });
    windows.push(joined.managed);
    await spawnSupervisor(
      program,
      { ...launch, release: '0.0.1', lingerMs: LINGER_MS },
      await joined.managed.environment(),
    );
    const old = await until(() => joined.managed.server, 'the old server', 200_000);
    const hold = new Hold();
    const script = (await scriptedModel()).script({ text: 'Uninterrupted', hold });
    const { id, say } = await rawConversation(old);
    await say(script.prompt(), true);
    await hold.reached;

    const pid = supervisorPid();
    closeWindows();
    await sleep(5 * LINGER_MS);
    const window = openWindow();
    await window.connect();
    await sleep(5 * LINGER_MS);
    assert.equal(supervisorPid(), pid);

    const upgraded = replaced(window);
    hold.release();
    const conversation = await (await upgraded).client.conversations.getConversation(id);
    assert.equal(conversation.execution_status, 'finished');
    assert.notEqual(supervisorPid(), pid);
  });

  describe('with a turn that the last window left running', () => {
    function openWhole() {
      const backends = createBackends({ shell, root: runPath('ROOT'), env, lingerMs: LINGER_MS });
      windows.push(backends.managed);
      return features({ shell, backends });
    }

    /** Closes the last window, lets the turn go on, and waits until nothing needs the server. */
    async function leave(window, hold: Hold) {
      const pid = supervisorPid();
      const sitters = () => readFileSync(join(shell.home, 'logs', 'server.log'), 'utf8').split('Looking after').length;
      const before = sitters();
      await window.close();
      closeWindows();
      await until(() => sitters() > before, 'a sitter');
      hold.release();
      await until(() => !isAlive(pid), 'the supervisor to end');
    }

    it('takes its closing checkpoint, and leaves a queued message to the next window', async () => {
      const hold = new Hold();
      const steps = () => [{ ...runCommand('echo agent > theirs'), hold }, { text: 'Done.' }, { text: 'Again.' }];
      const first = await openWhole();
      const { conversation, script, repository } = await startTask(first, steps, { approvals: 'never' });
      await hold.reached;
      await conversation.send({ text: 'Queued' });
      await leave(first, hold);
      assert.equal(script.requests.length, 2);

      repository.write({ mine: 'Written with no window open\n' });
      const later = (await openWhole()).conversations.get(conversation.id);
      assert.equal(await later.settled(), 'idle');
      const changes = await (await later.requireCheckout()).changes();
      assert.deepEqual([changes.map(({ path }) => path), script.requests.length], [['theirs'], 3]);
    });

    it('stops it at its spending cap', async () => {
      const window = await openWhole();
      await addPricedModel(window.agents, 'Costly');
      const hold = new Hold();
      const steps = () => [{ ...runCommand('echo 1'), hold }, runCommand('sleep 600'), { text: 'Done.' }];
      const { script } = await startTask(window, steps, { model: 'Costly', approvals: 'never', spendingCap: 1.5 });
      await hold.reached;
      await leave(window, hold);
      assert.equal(script.requests.length, 2);
    });
  });

  it('starts the automation service when asked, stays while one is enabled or a request waits, and ends once nothing needs it', async () => {
    const window = openWindow();
    await window.connect();
    assert.equal(await window.runningAutomationService(), undefined);
    const service = await window.automationService();
    const { tarball_path } = await service.upload<{ tarball_path: string }>(
      '/v1/uploads',
      gzipSync(Buffer.alloc(1024)),
      {
        params: { name: 'empty' },
        contentType: 'application/gzip',
      },
    );
    const trigger = { type: 'cron', schedule: '0 0 29 2 *' };
    const { id } = await service.client.post<{ id: string }>('/v1', {
      name: 'Rare',
      trigger,
      tarball_path,
      entrypoint: 'true',
    });
    assert.equal(await window.hasEnabledAutomations(), true);

    await window.restart();
    const { client } = await window.connect();
    const resumed = await until(() => window.runningAutomationService(), 'the service to come back', 200_000);
    assert.deepEqual([resumed.origin, resumed.webhookOrigin], [service.origin, service.webhookOrigin]);
    const pid = supervisorPid();
    closeWindows();
    await sleep(5 * LINGER_MS);
    assert.ok(isAlive(pid));

    const waiting = await rawConversation({ client });
    await client.conversations.setConfirmationPolicy(waiting.id, { kind: 'AlwaysConfirm' });
    await waiting.say((await scriptedModel()).script(runCommand('true')).prompt(), true);
    await until(async () => (await waiting.status()) === 'waiting_for_confirmation');
    await resumed.client.patch(`/v1/${id}`, { enabled: false });
    await sleep(5 * LINGER_MS);
    assert.ok(isAlive(pid));

    await client.conversations.respondToConfirmation(waiting.id, { accept: false });
    await until(() => !isAlive(pid), 'the supervisor to end');
    assert.equal(existsSync(join(shell.home, 'run', 'supervisor.json')), false);
  });
});
