import assert from 'node:assert/strict';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ContainerFiles } from '../../../extension/backends/containers/files';
import { AcpAgent } from '../../support/acp-agent';
import { scriptedModel } from '../../support/model';
import { containerWindow } from '../../support/podman';
import { addRealAgent, realAgents } from '../../support/real-agents';
import { startRegistry } from '../../support/registry';
import { createRepository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';

type Window = Awaited<ReturnType<typeof containerWindow>>;

const containersOf = async ({ podman, home }: Window) =>
  (await podman.run('ps', '-aq', `--filter=label=agent-canvas.home=${home}`)).stdout.split('\n').filter(Boolean);

describe('the life of a container', function () {
  this.timeout(300_000);

  it('outlasts the idle limit while it waits for an answer, stops with no window open, and is listed from its record', async () => {
    const agent = new AcpAgent();
    const first = await containerWindow({ settings: { folders: { [agent.command[2]]: 'write' } } });
    const prompt = agent.prompt('Change it', { run: 'echo two > a.txt' }, { hold: 'end' }, { say: 'Changed.' });
    const task = { prompt, agent, folder: createRepository().root, where: 'container', approvals: 'always' } as const;
    const conversation = await first.conversations.start(task);
    assert.equal(await conversation.settled(), 'waiting');
    const { client } = conversation.backend.server!;
    // Shortened only now: on a busy machine, the pauses of a start would pass for idleness.
    await new ContainerFiles(first.shell, conversation.backend.id).run.update((run) => ({ ...run!, idleSeconds: 1 }));
    await until(async () => (await client.get('/server_info')).idle_time >= 7, 'a round of the warden past the limit');
    await conversation.answer(conversation.summary.request!.id, { allow: true });
    await until(() => agent.reached('end'), 'the turn to go on');
    assert.equal(conversation.backend.server!.client, client);

    await first.close();
    agent.release('end');
    await until(async () => (await containersOf(first)).length === 0, 'the container to be removed');
    for (const name of readdirSync(first.home))
      if (name.startsWith('library')) rmSync(join(first.home, name), { recursive: true });
    const second = await containerWindow(first);
    assert.deepEqual(
      second.conversations.summaries().map(({ id, title }) => [id, title]),
      [[conversation.id, prompt]],
    );
    assert.deepEqual(await containersOf(second), []);

    const { keptOn } = await second.conversations.delete(conversation.id);
    assert.equal(keptOn, conversation.summary.branch);
  });

  it('serves a projects folder and nothing beside it, and runs a real agent with its own key alone', async () => {
    const window = await containerWindow();
    const { containers } = window.backends;
    await assert.rejects(containers.forProjects('All', homedir()), /holds your keys and settings/);
    const repository = createRepository();
    const beside = join(scratchFolder(), 'marker');
    writeFileSync(beside, 'marker');
    const backend = await containers.forProjects(' Projects ', repository.root);
    assert.deepEqual(
      [(await backend.shell()).local, await (await backend.shell()).readFile(beside)],
      [false, undefined],
    );

    const claude = realAgents['Claude Code'];
    const [agent] = [await addRealAgent(window.agents, claude), await addRealAgent(window.agents, realAgents.Codex)];
    const script = (await scriptedModel()).script({ tools: [claude.run('env > env.txt')] }, { text: 'Wrote it.' });
    const task = { prompt: script.prompt(), agent, backend: 'projects', folder: repository.root };
    const conversation = await window.conversations.start(task);
    assert.equal(await conversation.settled(), 'waiting');
    await conversation.answer(conversation.summary.request!.id, { allow: true });
    assert.equal(await conversation.settled(), 'idle');
    assert.match(repository.read('env.txt'), /^ANTHROPIC_BASE_URL=/m);
    assert.doesNotMatch(repository.read('env.txt'), /OPENAI_API_KEY|OH_SE/);
    assert.deepEqual(
      (await (await conversation.checkout())!.changes()).map(({ path }) => path),
      ['env.txt'],
    );

    await assert.rejects(window.conversations.start({ ...task, where: 'container' }), /cannot start containers/);
    await containers.remove(backend);
    assert.deepEqual([await containersOf(window), window.conversations.summaries()], [[], []]);
    assert.ok(repository.has('env.txt'));
  });

  it('is removed as an orphan when no record accounts for it, unless it is another home’s', async () => {
    const window = await containerWindow();
    const make = (home: string) =>
      window.podman.run(
        'create',
        `--label=agent-canvas.home=${home}`,
        '--label=agent-canvas.id=lost',
        window.podman.settings.image,
      );
    const other = { ...window, home: scratchFolder() };
    await make(window.home);
    await make(other.home);
    await window.backends.containers.removeOrphans();
    assert.deepEqual([(await containersOf(window)).length, (await containersOf(other)).length], [0, 1]);
  });

  describe('that cannot start', () => {
    async function failure(settings: Record<string, unknown>, expected: RegExp) {
      const window = await containerWindow({ settings });
      const repository = createRepository();
      const steps: string[] = [];
      const task = { prompt: 'Hello', folder: repository.root, where: 'container' } as const;
      await assert.rejects(window.conversations.start(task, {}, { report: (step) => steps.push(step) }), expected);
      assert.deepEqual([await containersOf(window), readdirSync(join(window.home, 'containers'))], [[], []]);
      assert.equal(repository.git('branch', '--list', 'agent-canvas/*'), '');
      return steps;
    }

    it('names a folder that cannot be mounted', () =>
      failure({ folders: { '/no/such/folder': 'read' } }, /\/no\/such\/folder cannot be given to the container/));

    it('refuses a limit that would mean no limit', () =>
      failure({ memoryMegabytes: 0 }, /agentCanvas\.container\.memoryMegabytes cannot be used/));

    it('shows the progress of a download, and what an image that is no server printed', async () => {
      const registry = await startRegistry();
      try {
        await failure({ image: `${registry.host}/missing:1` }, /missing:1 could not be downloaded/);
        const steps = await failure(
          { image: `${registry.host}/other:1` },
          /must be the Agent Server\. I am something else/,
        );
        assert.match(steps.join('\n'), /^Downloading \S+other:1/m);
      } finally {
        registry.close();
      }
    });
  });
});
