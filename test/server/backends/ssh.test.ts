import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { createBackends } from '../../../extension/backends/create';
import { HostSetup, type HostSetUp } from '../../../extension/backends/remote/host-setup';
import { LocalShell } from '../../../extension/common/local-shell';
import { scriptedModel } from '../../support/model';
import { Frames, rawConversation } from '../../support/raw-conversation';
import { runPath, scratchFolder } from '../../support/scratch';
import { Hold } from '../../support/script';
import { startSshd } from '../../support/sshd';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';

describe('a host over SSH', function () {
  this.timeout(300_000);
  let host: Awaited<ReturnType<typeof startSshd>>;
  let backends: ReturnType<typeof createBackends>;
  let setUp: HostSetUp;
  const runSetUp = () => new HostSetup('box', { root: runPath('ROOT'), env: host.env }).run();

  before(async () => {
    host = await startSshd();
    backends = createBackends({
      shell: new LocalShell(scratchFolder('home')),
      root: runPath('ROOT'),
      vault: new MemoryVault(),
      env: host.env,
    });
    setUp = await runSetUp();
    await backends.saved!.save({ name: 'Box', ...setUp });
  });
  after(async () => {
    backends?.dispose();
    await host?.stop();
  });

  it('is set up with a server and an automation service that want a key, which only private files hold', async () => {
    const backend = backends.get('Box');
    const { client, shell } = await backend.connect();
    assert.equal(shell.home, host.canvasHome);
    assert.equal((await fetch(`${client.host}/api/settings`)).status, 401);
    assert.deepEqual(await (await backend.automationService()).client.get('/v1'), { automations: [], total: 0 });
    assert.ok(!String((await shell.run(['sh', '-c', 'env; ps -eww -o args'])).stdout).includes(setUp.key));
    for (const name of ['config.json', 'keys.json', 'automation.env'])
      assert.equal(statSync(join(shell.home, 'service', name)).mode & 0o77, 0);
    assert.equal(setUp.lingers, false);
  });

  it('keeps its keys and ports, and is not restarted, when it is set up again', async () => {
    assert.deepEqual(await runSetUp(), setUp);
    assert.equal(readFileSync(join(host.home, 'systemctl.log'), 'utf8').match(/ restart /g)?.length, 1);
  });

  it('brings the tunnel back when it is cut mid-turn, and loses no event', async () => {
    const backend = backends.get('Box');
    await backend.reconnect();
    const first = await backend.connect();
    const hold = new Hold();
    const { id, say } = await rawConversation(first);
    const frames = new Frames();
    first.follow(id, -1, frames.receive);
    await say((await scriptedModel()).script({ text: 'Across the cut', hold }).prompt(), true);
    await hold.reached;
    await until(() => frames.seqs.length > 0);

    host.cut();
    hold.release();
    const second = await until(() => backend.server !== first && backend.server);
    second.follow(id, frames.seqs.at(-1)!, frames.receive);
    await frames.untilText('Across the cut');
    assert.deepEqual(
      frames.seqs,
      frames.seqs.map((_, index) => index),
    );
  });

  it('has a real shell in a folder there', async () => {
    const folder = scratchFolder("it's here");
    const [program, ...args] = backends.get('Box').terminalCommand!(folder)!;
    const { stdout } = await execa(program, args, { env: host.env, input: 'echo "$PWD $HOME"; exit\n' });
    assert.ok(stdout.includes(`${folder} ${host.home}`), stdout);
  });

  it('says what ssh said when the login is refused', async () => {
    const draft = { name: 'Locked', key: '', route: { kind: 'ssh', host: 'locked', port: 8000 } } as const;
    await assert.rejects(backends.saved!.save(draft), { code: 'ssh-refused', message: /Permission denied/ });
  });
});
