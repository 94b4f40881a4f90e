import assert from 'node:assert/strict';
import { branch, handOff } from '../../../extension/conversations/hand-off';
import { AcpAgent } from '../../support/acp-agent';
import { features } from '../../support/conversations';
import { runCommand } from '../../support/openhands-tools';
import { Repository } from '../../support/repository';
import { until } from '../../support/until';
import { lastSeen, startTask, textsOf } from './setup';

describe('Rewinding, branching and handing off', () => {
  let window;
  before(async () => (window = await features()));

  /** Three turns, each of which writes its name to the file by shell. */
  async function threeTurns() {
    const steps = () =>
      ['alpha', 'beta', 'gamma'].flatMap((name) => [runCommand(`echo ${name} > a.txt`), { text: `Wrote ${name}.` }]);
    const started = await startTask(window, steps, { approvals: 'never' });
    for (const text of ['Now beta', 'Now gamma']) await started.conversation.send({ text });
    await started.conversation.settled();
    started.script.otherwise = { text: 'Noted.' };
    return started;
  }

  it('takes back files and chat, in every window, and the model forgets the dropped turns', async () => {
    const { conversation, repository, script } = await threeTurns();
    const other = await features();
    await until(() => other.conversations.summary(conversation.id), 'the other window to list it');
    const twin = other.conversations.get(conversation.id);
    const following = twin.follow();

    await conversation.rewind(2);
    assert.equal(repository.read('a.txt'), 'alpha\n');
    assert.deepEqual(await textsOf(conversation, 'agent'), ['Wrote alpha.']);
    await until(async () => (await textsOf(twin, 'agent')).join() === 'Wrote alpha.', 'the other window to follow');
    const hits = await window.conversations.search('wrote gamma');
    assert.equal(
      hits.some((hit) => hit.conversation === conversation.id),
      false,
    );

    await conversation.send({ text: 'Now delta' });
    await conversation.settled();
    assert.match(lastSeen(script), /Wrote alpha[^]*Now delta/);
    assert.doesNotMatch(lastSeen(script), /beta|gamma/);
    assert.equal(repository.read('a.txt'), 'alpha\n');

    await conversation.rewind(1);
    assert.equal(repository.read('a.txt'), 'one\n');
    assert.deepEqual(await textsOf(conversation, 'user'), []);
    following.dispose();
    await other.close();
  });

  it('undoes rewinds one by one, of files, of chat and of both', async () => {
    const { conversation, repository, script } = await threeTurns();
    const now = async () => [repository.read('a.txt').trim(), (await textsOf(conversation, 'user')).length];
    for (const turn of [0, 4, 1.5]) await assert.rejects(conversation.rewind(turn), { code: 'no-turn' });

    await conversation.rewind(3, 'chat');
    assert.deepEqual(await now(), ['gamma', 2]);
    await conversation.rewind(2, 'files');
    assert.deepEqual(await now(), ['alpha', 2]);
    await conversation.rewind(1);
    assert.deepEqual(await now(), ['one', 0]);
    for (const expected of [
      ['alpha', 2],
      ['gamma', 2],
      ['gamma', 3],
    ]) {
      await conversation.undoRewind();
      assert.deepEqual(await now(), expected);
    }
    await assert.rejects(conversation.undoRewind(), { code: 'no-rewind' });

    await conversation.send({ text: 'What did you write?' });
    await conversation.settled();
    assert.match(lastSeen(script), /Wrote alpha[^]*Wrote beta[^]*Wrote gamma/);
  });

  it('branches from a turn into a worktree, and hands the checkout on with what was done', async () => {
    const { conversation, repository, script } = await threeTurns();
    const child = await branch(window.conversations, conversation, { turn: 3, prompt: 'Try another way' });
    await child.settled();
    assert.equal(new Repository(child.summary.directory).read('a.txt'), 'beta\n');
    assert.equal(repository.read('a.txt'), 'gamma\n');
    assert.match(lastSeen(script), /Try another way[^]*Wrote beta/);
    assert.doesNotMatch(lastSeen(script), /gamma/);

    const agent = new AcpAgent();
    const heir = await handOff(window.conversations, child, { agent: { command: agent.command }, purpose: 'continue' });
    await heir.settled();
    assert.equal(heir.summary.directory, child.summary.directory);
    assert.match(agent.prompts[0], /Try another way/);
    await window.conversations.delete(child.id);
    assert.equal(new Repository(heir.summary.directory).read('a.txt'), 'beta\n');
  });
});
