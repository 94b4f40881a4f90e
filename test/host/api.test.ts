import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { AcpAgent } from '../support/acp-agent';
import { canvas } from '../support/host';
import { createRepository, Repository } from '../support/repository';
import { until } from '../support/until';

describe('The public API', () => {
  const program = new AcpAgent();
  const agent = { command: program.command };
  const lines = (first, last) =>
    [first, ...Array.from({ length: 20 }, (_, index) => `line ${index}`), last, ''].join('\n');

  it('takes a task through approval, review, rewind and landing', async () => {
    const api = await canvas();
    const folder = createRepository({ 'a.txt': lines('top', 'bottom') });
    const prompt = program.prompt(
      'Édite the file',
      { write: 'a.txt', text: lines('TOP', 'BOTTOM') },
      { say: 'Edited.' },
    );
    const conversation = await api.start({
      prompt,
      folder: folder.root,
      agent,
      where: 'worktree',
      approvals: 'always',
    });
    const worktree = new Repository(conversation.directory);

    assert.equal(await conversation.settled(), 'waiting');
    await assert.rejects(conversation.answer('another', true), /no longer waiting/);
    await assert.rejects(conversation.answer(conversation.request!.id, false, 1 as never), /“reason” is not valid/);
    await assert.rejects(api.start({ prompt: 'Go', agent: { command: [] } }), /“task\.agent.*is not valid/);
    assert.equal(worktree.read('a.txt'), lines('top', 'bottom'));
    await conversation.answer(conversation.request.id, true);
    assert.equal(await conversation.settled(), 'idle');
    assert.match(await conversation.transcript(), /Édite the file[^]*Edited\./);
    assert.ok((await api.list()).some(({ id }) => id === conversation.id));
    assert.deepEqual(
      (await api.search('EDITE file')).map(({ id }) => id),
      [conversation.id],
    );

    const [{ path, hunks }] = await conversation.changes();
    await conversation.reject(path, hunks[0].id);
    assert.equal(worktree.read('a.txt'), lines('top', 'BOTTOM'));
    await conversation.rewind(1);
    assert.deepEqual([await conversation.changes(), await conversation.transcript()], [[], '']);
    await conversation.undoRewind();
    assert.deepEqual(await conversation.land(), { conflicts: [] });
    assert.equal(folder.read('a.txt'), lines('top', 'BOTTOM'));

    await conversation.delete();
    assert.equal(existsSync(worktree.root), false);
    assert.deepEqual(await api.search('edite file'), []);
    await assert.rejects(conversation.send('Hello?'), /deleted|closed/);
  });

  it('stops a turn, goes on with the next message, and keeps unlanded work on a branch', async () => {
    const folder = createRepository({ 'a.txt': 'one\n' });
    const prompt = program.prompt('Work', { write: 'b.txt', text: 'kept\n' }, { say: 'Half of it' }, { hold: 'api' });
    const conversation = await (await canvas()).start({ prompt, folder: folder.root, agent, where: 'worktree' });
    await until(() => program.reached('api'), 'the agent to be under way');
    assert.equal(conversation.status, 'working');
    await conversation.stop();
    assert.equal(await conversation.settled(), 'idle');
    await conversation.send('Thanks');
    await conversation.settled();
    await conversation.show();
    assert.match(await conversation.transcript(), /Half of it[^]*Thanks[^]*Done\./);

    await conversation.delete();
    const branch = folder.git('branch', '--list', 'agent-canvas/*', '--format=%(refname)');
    assert.equal(folder.git('show', `${branch}:b.txt`), 'kept');
  });
});
