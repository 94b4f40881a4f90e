import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agents } from '../../../extension/agents/agents';
import { Automations } from '../../../extension/automations/automations';
import { quote } from '../../../extension/backends/remote/quote';
import { AcpAgent } from '../../support/acp-agent';
import { scriptedModelValues } from '../../support/agents';
import { serverInstall, startBareServer } from '../../support/bare-server';
import { features } from '../../support/conversations';
import { cleanUps } from '../../support/lifecycle';
import { scriptedModel } from '../../support/model';
import { runCommand } from '../../support/openhands-tools';
import { containerWindow, sharedPodman } from '../../support/podman';
import { createRepository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';
import { remoteBackends } from '../everywhere/places';

describe('a container that no window starts', function () {
  this.timeout(300_000);

  it('is started by an automation’s runner, with the user’s settings, and shows up in a window', async () => {
    const agent = new AcpAgent();
    const window = await containerWindow({ settings: { folders: { [agent.command[2]]: 'write' } } });
    const automations = new Automations({ ...window, vault: new MemoryVault() });
    try {
      const prompt = agent.prompt('Look around', { run: 'echo "$HOME" > home.txt' });
      const task = {
        prompt,
        agent: { command: agent.command },
        folder: createRepository().root,
        where: 'container',
      } as const;
      const { id } = await automations.create({ name: 'Nightly', task, trigger: { cron: '0 0 29 2 *' } });
      await automations.runNow(id);
      const { id: run } = await until(
        () => window.conversations.summaries().find(({ changes }) => changes?.files),
        'the run',
        200_000,
      );
      const conversation = window.conversations.get(run);
      const { automation, place, directory } = conversation.summary;
      assert.deepEqual([automation, place], [id, 'container']);
      assert.equal(String(await window.shell.readFile(join(directory, 'home.txt'))), '/agent-canvas/home\n');
    } finally {
      automations.dispose();
      await window.backends.containers.removeAll();
      await window.backends.managed.stop();
    }
  });

  it('is started by an attached server’s own Docker runtime, on a clone that is reviewed and landed from outside', async () => {
    const { command, env, lent, settings } = await sharedPodman();
    const bin = scratchFolder('bin');
    const options = [
      '--network=slirp4netns:allow_host_loopback=true',
      '--stop-timeout=1',
      // The server's own --ulimit displaces the configured ones.
      '--ulimit=nofile=4096:4096',
      '--ulimit=nproc=4096:4096',
      '--env=LITELLM_LOCAL_MODEL_COST_MAP=True',
      '--env=EXTENSIONS_PATH=/tmp',
      ...lent.map((path) => `--volume=${path}:${path}:ro`),
    ];
    // The server calls the docker command, and waits for its pipes, which Podman's helpers can hold open.
    // Under slirp4netns, the host is at 10.0.2.2.
    const docker = `#!/bin/bash
[ "$1" != run ] || { shift; set -- run ${quote(...options)} "\${@/host-gateway/10.0.2.2}"; }
exec ${quote('env', ...Object.entries(env).map((pair) => pair.join('=')), ...command)} "$@" 2>> "$0.log"`;
    writeFileSync(join(bin, 'docker'), docker, { mode: 0o755 });
    const runtime = ['OH_CONVERSATION_RUNTIME_SELECTABLE=true', `OH_CONVERSATION_IMAGE=${settings.image}`];
    const server = await startBareServer(await serverInstall(), ['env', `PATH=${bin}:${process.env.PATH}`, ...runtime]);
    cleanUps.suite.add(server.stop);

    const uses = remoteBackends();
    await uses.backends.attach({ name: 'Far', ...server });
    const agents = new Agents({ ...uses, vault: new MemoryVault() });
    const { apiKey, baseUrl, ...model } = await scriptedModelValues();
    const fromInside = baseUrl.replace('127.0.0.1', 'host.docker.internal');
    await agents.savedModels.save({ ...model, baseUrl: fromInside, keys: { api_key: apiKey } });
    const { conversations } = await features({ ...uses, agents });

    const repository = createRepository();
    const task = { folder: repository.root, backend: 'Far', where: 'container', approvals: 'always' } as const;
    await assert.rejects(
      conversations.start({ ...task, prompt: 'Hello', agent: new AcpAgent() }),
      /Only OpenHands runs/,
    );
    const script = (await scriptedModel()).script(runCommand('{ pwd; git log --format=%s | cat; } > inside.txt'), {
      text: 'Done.',
    });
    const conversation = await conversations.start({ ...task, prompt: script.prompt() });
    assert.equal(await conversation.settled(), 'waiting');
    await conversation.answer(conversation.summary.request!.id, { allow: true });
    assert.equal(await conversation.settled(), 'idle');
    assert.notEqual(conversation.summary.directory, '/workspace');
    await (await conversation.checkout())!.land();
    assert.equal(repository.read('inside.txt'), '/workspace\nStart\n');
    await conversations.delete(conversation.id);
  });
});
