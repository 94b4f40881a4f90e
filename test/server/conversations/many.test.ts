import assert from 'node:assert/strict';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { declareWinner, runTest, startRace } from '../../../extension/conversations/race';
import { stageOf } from '../../../extension/protocol/stages';
import { AcpAgent } from '../../support/acp-agent';
import { serverInstall, startBareServer } from '../../support/bare-server';
import { features } from '../../support/conversations';
import { scriptedModel } from '../../support/model';
import { runCommand } from '../../support/openhands-tools';
import { createRepository } from '../../support/repository';
import { runPath, scratchHome } from '../../support/scratch';
import { Hold } from '../../support/script';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';
import { startTask, textsOf } from './setup';

describe('Many conversations', () => {
  let window;
  let other;
  before(async () => ([window, other] = [await features(), await features()]));

  it("queues work past a server's limit on runs, and sends none of it twice", async () => {
    const server = await startBareServer(await serverInstall(), ['env', 'OH_MAX_CONCURRENT_RUNS=2']);
    const backends = createBackends({
      shell: new LocalShell(scratchHome()),
      root: runPath('ROOT'),
      vault: new MemoryVault(),
    });
    try {
      await backends.attach({ name: 'Small', ...server });
      const small = await features({ backends, shell: new LocalShell(scratchHome()) });
      const hold = new Hold();
      const start = (steps, work?) => startTask(small, () => steps, { backend: 'Small' }, work);
      const resting = await start([{ text: 'Hello.' }, { text: 'Done.' }]);
      await resting.conversation.settled();
      const busy = [await start([{ text: 'Done.', hold }]), await start([{ text: 'Done.', hold }])];
      await until(() => busy.every(({ script }) => script.requests.length > 0), 'the slots to fill');

      await resting.conversation.send({ text: 'More' });
      await until(() => resting.conversation.summary.queued, 'the message to queue');
      const reports = [];
      const late = start([{ text: 'Done.' }], { report: (message) => reports.push(message) });
      await until(() => reports.some((message) => message.startsWith('Queued')), 'the new task to queue');
      hold.release();
      for (const { conversation, script } of [resting, ...busy, await late]) {
        assert.equal(await conversation.settled(), 'idle');
        const turns = conversation === resting.conversation ? 2 : 1;
        assert.deepEqual([script.requests.length, (await textsOf(conversation, 'user')).length], [turns, turns]);
      }
      await small.close();
    } finally {
      backends.dispose();
      await server.stop();
    }
  });

  it('shows a title, marks and a deletion in the other window', async () => {
    const { conversation } = await startTask(window, () => [{ text: 'Marsupials.' }], { where: 'worktree' });
    await conversation.settled();
    await conversation.rename(' New\ntitle ');
    await Promise.all([conversation.mark({ pinned: true }), conversation.mark({ labels: ['ação'], archived: true })]);
    const seen = () => other.conversations.summary(conversation.id);
    await until(() => seen()?.archived && seen().pinned, 'the marks');
    assert.deepEqual([seen().title, seen().labels], ['New title', ['ação']]);

    await window.conversations.delete(conversation.id);
    await until(() => !seen(), 'the deletion');
    assert.deepEqual(await other.library.store.search('marsupials', 1), []);
  });

  it('names the files in which two worktrees would conflict', async () => {
    const { root: folder } = createRepository({ 'a.txt': 'one\n' });
    const agent = new AcpAgent();
    const write = (path, text) =>
      window.conversations.start({
        folder,
        where: 'worktree',
        agent: { command: agent.command },
        prompt: agent.prompt('Edit', { write: path, text }),
      });
    const [left, right, apart] = await Promise.all([
      write('a.txt', 'left\n'),
      write('a.txt', 'right\n'),
      write('b.txt', 'new\n'),
    ]);
    await Promise.all([left, right, apart].map((conversation) => conversation.settled()));
    const [overlap] = await until(() => window.conversations.overlaps.of(left.id), 'the warning');
    assert.deepEqual([overlap.conversation, overlap.paths], [right.id, ['a.txt']]);
    assert.equal(window.conversations.overlaps.of(apart.id), undefined);
  });

  it('races two agents, tests each, lands the winner and archives the other', async () => {
    const repository = createRepository({ 'a.txt': 'one\n' });
    const agent = new AcpAgent();
    const script = (await scriptedModel()).script(runCommand('echo right > a.txt'), { text: 'Done.' });
    const task = {
      folder: repository.root,
      approvals: 'never',
      prompt: agent.prompt(script.prompt(), { write: 'a.txt', text: 'wrong\n' }),
    };
    const { race, failures } = await startRace(window.conversations, task, [
      { agent: 'OpenHands' },
      { agent: { command: agent.command } },
    ]);
    assert.deepEqual(failures, []);
    const rivals = window.conversations.summaries().filter((summary) => summary.race === race);
    const [loser, winner] = ['acp', 'openhands'].map((kind) =>
      window.conversations.get(rivals.find(({ agentKind }) => agentKind === kind).id),
    );
    await Promise.all([loser.settled(), winner.settled()]);
    assert.deepEqual(
      [(await runTest(loser, 'grep right a.txt')).passed, (await runTest(winner, 'grep right a.txt')).passed],
      [false, true],
    );

    await (await winner.checkout()).keep({});
    await until(() => winner.summary.changes.files === 0, 'the count');
    assert.equal(stageOf(winner.summary), 'toReview', 'kept work has yet to land');
    assert.deepEqual(await declareWinner(window.conversations, winner), []);
    await until(() => stageOf(winner.summary) === 'done', 'the landing to show');
    assert.deepEqual(
      [repository.read('a.txt'), loser.summary.archived, winner.summary.archived],
      ['right\n', true, false],
    );
  });
});
