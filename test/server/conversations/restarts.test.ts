import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agents } from '../../../extension/agents/agents';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { scriptedModelValues } from '../../support/agents';
import { features } from '../../support/conversations';
import { runCommand } from '../../support/openhands-tools';
import { runPath, scratchHome } from '../../support/scratch';
import { Hold } from '../../support/script';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';
import { lastSeen, rowsOf, startTask, textsOf } from './setup';

describe('Conversations through restarts', () => {
  let own;
  let window;
  before(async () => {
    const shell = new LocalShell(scratchHome());
    const backends = createBackends({ shell, root: runPath('ROOT') });
    own = { shell, backends, agents: new Agents({ shell, backends, vault: new MemoryVault() }) };
    const { apiKey, ...model } = await scriptedModelValues();
    await own.agents.savedModels.save({ ...model, keys: { api_key: apiKey } });
    window = await features(own);
  });
  after(async () => {
    await own.backends.managed.stop();
    own.backends.dispose();
  });

  async function reopen(meanwhile = async () => {}) {
    await window.close();
    await meanwhile();
    window = await features(own);
  }

  it('sends a queued message once, and reviews the turn, though it ended with no window open', async () => {
    const hold = new Hold();
    const steps = () => [{ hold, ...runCommand('echo x > new.txt') }, { text: 'First.' }, { text: 'Second.' }];
    const { conversation, script } = await startTask(window, steps, { approvals: 'never' });
    await hold.reached;
    await conversation.send({ text: 'Queued' });
    await reopen(async () => {
      hold.release();
      await until(() => script.requests.length === 2, 'the turn to go on');
    });
    await until(() => script.requests.length === 3, 'the queued message to go out unasked');
    const again = window.conversations.get(conversation.id);
    assert.equal(await again.settled(), 'idle');
    assert.deepEqual(await textsOf(again, 'agent'), ['First.', 'Second.']);
    assert.equal(again.summary.changes.files, 1);
  });

  it('survives a server that is killed: a call shows as interrupted, a request still waits, and the mode holds', async () => {
    const asking = await startTask(window, () => [{ text: 'Hello.' }, runCommand('touch first'), runCommand('ls')], {
      approvals: 'never',
    });
    await asking.conversation.settled();
    await asking.conversation.mark({ approvals: 'always' });
    await asking.conversation.send({ text: 'Go on' });
    assert.equal(await asking.conversation.settled(), 'waiting');
    const working = await startTask(window, () => [runCommand('touch begun; sleep 600'), { text: 'Back.' }], {
      approvals: 'never',
    });
    await until(() => working.repository.has('begun'), 'the command to start');

    const server = own.backends.managed.server;
    const { stdout } = await server.client.bash.executeCommand('echo $PPID');
    process.kill(Number(stdout), 'SIGKILL');
    await until(() => own.backends.managed.server && own.backends.managed.server !== server, 'the restart');

    assert.equal(await working.conversation.settled(), 'failed');
    assert.equal((await rowsOf(working.conversation)).find((row) => row.tool === 'command').state, 'interrupted');
    await working.conversation.send({ text: 'Carry on' });
    assert.equal(await working.conversation.settled(), 'idle');
    assert.deepEqual(await textsOf(working.conversation, 'agent'), ['Back.']);

    assert.equal(await asking.conversation.settled(), 'waiting');
    await asking.conversation.answer(asking.conversation.summary.request.id, { allow: true });
    assert.equal(await asking.conversation.settled(), 'waiting');
    assert.deepEqual([asking.repository.has('first'), asking.conversation.summary.request.title], [true, 'ls']);
    const [call, result] = asking.script.requests.at(-1).body.messages.slice(-2);
    assert.equal(call.tool_calls?.[0].id, result.tool_call_id, 'the model sees the result together with its call');
    await asking.conversation.stop();
  });

  it('answers a message that the server had logged, but not yet saved its state for, when it crashed', async () => {
    const { conversation, script } = await startTask(window, () => [{ text: 'First.' }, { text: 'Second.' }]);
    await conversation.settled();
    const { id } = conversation;
    const { conversations } = own.backends.managed.server.client;
    const file = join((await conversations.getConversation(id)).persistence_dir, 'base_state.json');
    const before = readFileSync(file);
    await conversations.sendEvent(id, { role: 'user', content: [{ type: 'text', text: 'Cut off' }] }, { run: false });
    await reopen(async () => {
      await own.backends.managed.stop();
      writeFileSync(file, before);
    });

    await (await own.backends.managed.connect()).client.conversations.runConversation(id);
    await until(() => script.requests.length === 2, 'the run', 20_000);
    assert.match(lastSeen(script), /First\.[^]*Cut off/);
    assert.equal(await window.conversations.get(id).settled(), 'idle');
  });

  it('rebuilds a damaged library, and then lists, shows and searches with the server stopped', async () => {
    const { conversation } = await startTask(window, () => [{ text: 'The answer is in São Paulo.' }]);
    await conversation.settled();
    const file = join(own.shell.home, 'library', 'library-1.sqlite');
    await reopen(async () => writeFileSync(file, readFileSync(file).fill(7)));
    await until(
      async () => (await window.conversations.search('sao paulo')).length > 0,
      'the library to be filled again',
    );

    await reopen(() => own.backends.managed.stop());
    const [hit, ...others] = await window.conversations.search('SAO paulo');
    assert.deepEqual([hit.conversation, hit.position, others], [conversation.id, 1, []]);
    assert.match(await window.conversations.get(conversation.id).markdown(), /São Paulo/);
    assert.equal(own.backends.managed.server, undefined);
  });
});
