import assert from 'node:assert/strict';
import { features } from '../../support/conversations';
import { scriptedModel } from '../../support/model';
import { createFile, editFile, runCommand } from '../../support/openhands-tools';
import { scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';
import { lastSeen, rowsOf, startTask } from './setup';

describe('Approvals for the OpenHands agent', () => {
  let window;
  before(async () => (window = await features()));

  it('shows the exact command, and runs it only once it is allowed', async () => {
    const { conversation, repository } = await startTask(window, () => [
      runCommand('touch made', 'HIGH'),
      { text: 'Made.' },
    ]);
    assert.equal(await conversation.settled(), 'waiting');
    const { id, actions } = conversation.detail.request;
    assert.deepEqual([actions[0].detail, actions[0].highRisk], ['touch made', true]);
    assert.equal(repository.has('made'), false);

    await conversation.answer(id, { allow: true });
    assert.equal(await conversation.settled(), 'idle');
    assert.equal(repository.has('made'), true);
    assert.deepEqual(conversation.summary.changes.files, 1);
  });

  it('tells the model why it was denied, and goes on', async () => {
    const { conversation, repository, script } = await startTask(window, () => [
      runCommand('touch made', 'HIGH'),
      { text: 'I see.' },
    ]);
    await conversation.settled();
    await conversation.answer(conversation.summary.request.id, { allow: false, reason: 'Use the build script' });
    assert.equal(await conversation.settled(), 'idle');
    assert.equal(repository.has('made'), false);
    assert.match(lastSeen(script), /Use the build script/);
    assert.equal((await rowsOf(conversation)).find((row) => row.kind === 'tool').state, 'denied');
  });

  it('does not take a typed message for an approval', async () => {
    const { conversation, repository, script } = await startTask(window, () => [
      runCommand('touch made', 'HIGH'),
      { text: 'Fine.' },
    ]);
    await conversation.settled();
    await conversation.send({ text: 'Yes, go ahead' });
    assert.equal(await conversation.settled(), 'idle');
    assert.equal(repository.has('made'), false);
    assert.match(lastSeen(script), /Yes, go ahead/);
  });

  it('lets neither a second click nor a second window approve the next request', async () => {
    const steps = () => [runCommand('touch first', 'HIGH'), runCommand('touch second', 'HIGH')];
    const { conversation, repository } = await startTask(window, steps);
    await conversation.settled();
    const other = await features();
    await until(() => other.conversations.summary(conversation.id), 'the other window to list it');
    const { id } = conversation.summary.request;

    const clickers = [conversation, conversation, other.conversations.get(conversation.id)];
    const outcomes = await Promise.allSettled(clickers.map((clicker) => clicker.answer(id, { allow: true })));
    assert.deepEqual(outcomes.map((outcome) => outcome.reason?.code ?? 'done').sort(), [
      'done',
      'stale-request',
      'stale-request',
    ]);
    assert.equal(await conversation.settled(), 'waiting');
    assert.deepEqual([repository.has('first'), repository.has('second')], [true, false]);

    await conversation.stop();
    assert.equal(await conversation.settled(), 'idle');
    assert.equal(repository.has('second'), false);
    await other.close();
  });

  it('asks in risky mode about what may change something, whatever the model rates it', async () => {
    const outside = `${scratchFolder()}/outside.txt`;
    const { conversation, repository } = await startTask(window, ({ root }) => [
      runCommand('git status 2>&1 | cat'),
      editFile(`${root}/a.txt`, 'one', 'two', 'MEDIUM'),
      runCommand('./build', 'MEDIUM'),
      runCommand('rm a.txt'),
      runCommand('echo x > a.txt'),
      { tools: [{ name: 'terminal', args: { command: 'unrated' } }] },
      createFile(outside, 'x'),
      createFile(`${root}/../sibling.txt`, 'x'),
      createFile(`${root}/.vscode/tasks.json`, 'x'),
      { text: 'Done.' },
    ]);
    const asked = [];
    while ((await conversation.settled()) === 'waiting') {
      asked.push(conversation.summary.request.title.replace(repository.root, ''));
      await conversation.answer(conversation.summary.request.id, { allow: false });
    }
    assert.deepEqual(asked, [
      './build',
      'rm a.txt',
      'echo x > a.txt',
      'unrated',
      outside,
      '/../sibling.txt',
      '/.vscode/tasks.json',
    ]);
    assert.equal(repository.read('a.txt'), 'two\n');
  });

  it('asks before a sub-agent, which the server never holds, whatever the model rates it', async () => {
    await window.agents.profiles.save({
      name: 'Delegator',
      tools: ['terminal', 'file_editor', 'task_tracker', 'task_tool_set'],
    });
    const inner = (await scriptedModel()).script(runCommand('touch made'), { text: 'The file is made.' });
    const args = { description: 'Make it', prompt: inner.prompt(), security_risk: 'LOW' };
    const steps = () => [{ tools: [{ name: 'task', args }] }, { text: 'Delegated.' }];
    const { conversation, repository } = await startTask(window, steps, { agent: 'Delegator' });
    assert.equal(await conversation.settled(), 'waiting');
    const { id, title, actions } = conversation.detail.request;
    assert.match(title, /^A sub-agent that will not ask/);
    assert.deepEqual([actions[0].kind, inner.requests.length], ['delegation', 0]);

    await conversation.answer(id, { allow: true });
    assert.equal(await conversation.settled(), 'idle');
    const row = (await rowsOf(conversation)).find(({ tool }) => tool === 'delegate');
    assert.deepEqual([row.title, row.output, repository.has('made')], ['Make it', 'The file is made.', true]);
  });

  it('applies a changed mode, and refuses a misspelt one', async () => {
    const steps = ({ root }) => [{ text: 'Hello.' }, editFile(`${root}/a.txt`, 'one', 'two')];
    const { conversation, repository } = await startTask(window, steps, { approvals: 'never' });
    await conversation.settled();
    await assert.rejects(conversation.mark({ approvals: 'Allways' }), /must be one of always, risky, never/);
    await conversation.mark({ approvals: 'always' });
    await conversation.send({ text: 'Edit it' });
    assert.equal(await conversation.settled(), 'waiting');
    assert.deepEqual(conversation.detail.request.actions[0].edit, {
      path: `${repository.root}/a.txt`,
      before: 'one',
      after: 'two',
    });
    await conversation.stop();
  });
});
