import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { features } from '../../support/conversations';
import { scriptedModel } from '../../support/model';
import { editFile, runCommand } from '../../support/openhands-tools';
import { scratchFolder } from '../../support/scratch';
import { Hold } from '../../support/script';
import { until } from '../../support/until';
import { lastSeen, rowsOf, startTask, textsOf } from './setup';

describe('Turns', () => {
  let window;
  before(async () => (window = await features()));

  it('streams a reply, and folds a turn into rows', async () => {
    const hold = new Hold();
    const tasks = {
      name: 'task_tracker',
      args: { command: 'plan', task_list: [{ title: 'Edit', status: 'in_progress' }] },
    };
    const steps = ({ root }) => [
      { reasoning: 'Hmm.', text: 'Looking.', ...runCommand('echo hi; false') },
      { tools: [tasks] },
      editFile(`${root}/a.txt`, 'one', 'two'),
      { text: ['All ', 'done.'], hold },
    ];
    const { conversation } = await startTask(window, steps, { approvals: 'never' });
    await until(() => conversation.draft?.text === 'All done.', 'the draft');
    hold.release();
    assert.equal(await conversation.settled(), 'idle');

    const rows = await rowsOf(conversation);
    assert.deepEqual(
      rows.map((row) => row.tool ?? row.kind),
      ['user', 'thought', 'agent', 'command', 'tasks', 'edit', 'agent', 'turnEnd'],
    );
    assert.deepEqual([rows[3].state, rows[3].exitCode, rows[3].output.trim()], ['failed', 1, 'hi']);
    assert.equal(rows[5].diff.patch, '@@ -1,1 +1,1 @@\n-one\n+two');
    assert.equal(conversation.draft, undefined);
    assert.deepEqual(await conversation.turnStat(1), { files: 1, added: 1, removed: 1 });
    assert.ok(conversation.detail.usage.inputTokens > 0);
  });

  it('queues a message mid-turn, where it can be edited or removed until it is sent', async () => {
    const hold = new Hold();
    const { conversation, script } = await startTask(window, () => [{ text: 'First.', hold }, { text: 'Second.' }]);
    await hold.reached;
    await conversation.send({ text: 'Draft' });
    await conversation.send({ text: 'Never mind' });
    const [kept, dropped] = conversation.detail.queue;
    await conversation.editQueued(kept.id, 'Edited');
    await conversation.editQueued(dropped.id);
    hold.release();
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual((await textsOf(conversation, 'user')).slice(1), ['Edited']);
    assert.equal(script.requests.length, 2);
    await assert.rejects(conversation.editQueued(kept.id, 'Too late'), { code: 'already-sent' });
  });

  it('answers each message once when they come from two windows just as runs end', async () => {
    const { conversation, script } = await startTask(window, () => []);
    script.otherwise = { text: 'Reply.' };
    const other = await features();
    await until(() => other.conversations.summary(conversation.id), 'the other window to list it');
    const senders = [conversation, other.conversations.get(conversation.id)];
    const sent = Array.from({ length: 50 }, (_, index) => `Message ${index}`);
    for (const [index, text] of sent.entries()) {
      await until(() => script.requests.length > index, 'the model to be asked');
      await senders[index % 2].send({ text });
    }
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual((await textsOf(conversation, 'user')).slice(1), sent);
    assert.equal(script.requests.length, sent.length + 1);
    await other.close();
  });

  it('stops a running command, holds back what was queued, and resumes', async () => {
    const steps = () => [runCommand('touch begun; sleep 600'), { text: 'Resumed.' }];
    const { conversation, repository } = await startTask(window, steps, { approvals: 'never' });
    await until(() => repository.has('begun'), 'the command to start');
    await conversation.send({ text: 'And then deploy' });
    await conversation.stop();
    assert.equal(await conversation.settled(), 'idle');
    assert.equal((await rowsOf(conversation)).find((row) => row.tool === 'command').state, 'interrupted');
    assert.match(conversation.detail.queue[0].error, /Held back/);
    assert.deepEqual([conversation.detail.canResume, conversation.summary.stopped], [true, true]);

    await conversation.resume();
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual(await textsOf(conversation, 'agent'), ['Resumed.']);
  });

  it('names a failure of the model, offers its fix, and goes on with the next message', async () => {
    const { conversation } = await startTask(window, () => [
      { error: { status: 401, message: 'Incorrect API key' } },
      { text: 'Back.' },
    ]);
    assert.equal(await conversation.settled(), 'failed');
    const rows = await rowsOf(conversation);
    assert.deepEqual(
      rows.map(({ kind }) => kind),
      ['user', 'notice', 'turnEnd'],
    );
    assert.match(conversation.summary.activity, /key/i);
    assert.equal(rows[1].fix.command, 'agentCanvas.setUp');
    await conversation.send({ text: 'Again' });
    assert.equal(await conversation.settled(), 'idle');
  });

  it('gives the model attachments, and shows only their names', async () => {
    const attachments = [
      { name: 'a "quoted" name', text: 'const selected = 1;' },
      { name: '../data.bin', file: Buffer.from([0, 255]).toString('base64') },
    ];
    const { conversation, script } = await startTask(window, () => [{ text: 'Seen.' }], { attachments });
    await conversation.settled();
    const [message] = await rowsOf(conversation);
    assert.deepEqual([message.text, message.attachments], [script.prompt(), ['a "quoted" name', '../data.bin']]);
    assert.match(lastSeen(script), /const selected = 1;/);
    const upload = /attached this file: (.*)/.exec(lastSeen(script))[1];
    assert.deepEqual([...(await window.shell.readFile(upload))], [0, 255]);
    await window.conversations.delete(conversation.id);
    assert.equal(existsSync(upload), false);
  });

  it('works in a folder that is no repository without making it one', async () => {
    const folder = scratchFolder();
    const script = (await scriptedModel()).script(runCommand('echo x > new.txt'), { text: 'Done.' });
    const conversation = await window.conversations.start({ prompt: script.prompt(), folder, approvals: 'never' });
    await conversation.settled();
    assert.deepEqual(
      (await (await conversation.checkout()).changes()).map(({ path }) => path),
      ['new.txt'],
    );
    assert.equal(existsSync(`${folder}/.git`), false);
  });

  it('refuses a bad task with its cause, and leaves nothing behind', async () => {
    const folder = scratchFolder();
    const before = window.conversations.summaries().length;
    for (const [task, cause] of [
      [{ prompt: ' \n', folder }, /empty/],
      [{ prompt: 'x'.repeat(1_000_001), folder }, /at most/],
      [{ prompt: 'Hi' }, /needs a folder/],
      [{ prompt: 'Hi', folder: `${folder}/missing` }, /missing/],
      [{ prompt: 'Hi', folder, where: 'cloud' }, /must be one of/],
      [{ prompt: 'Hi', folder, where: 'worktree' }, /not a git repository/],
      [{ prompt: 'Hi', folder, agent: 'Nobody' }, /Nobody/],
      [{ prompt: 'Hi', folder, backend: 'Nowhere' }, /Nowhere/],
      [{ prompt: 'Hi', folder, spendingCap: -1 }, /above zero/],
    ]) {
      await assert.rejects(window.conversations.start(task), cause);
    }
    assert.equal(window.conversations.summaries().length, before);
    assert.equal(existsSync(`${folder}/missing`), false);
  });
});
