import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { GateFolder } from '../../../extension/agents/acp/gate-folder';
import { acpDriver } from '../../../extension/conversations/acp/driver';
import { AcpAgent } from '../../support/acp-agent';
import { createRepository } from '../../support/repository';
import { sharedServer } from '../../support/server';
import { isAlive } from '../../support/processes';
import { until } from '../../support/until';
import { begin, exchange, oneWindow, outline, requestOf } from './talk';

describe("an ACP agent's turn", () => {
  it('shows thoughts, text, plans and tools in their order, each once, through noise', async () => {
    const { conversation } = await begin([
      { think: 'Hmm' },
      { say: ['Let me ', 'look.'] },
      { print: 'warning: not JSON\n{"jsonrpc":\n[1]\n' },
      { plan: [['Look', 'in_progress']] },
      { run: 'cat README.md' },
      { plan: [['Look', 'completed']] },
      { say: 'All good.' },
    ]);
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual(await outline(conversation), [
      'thought: Hmm',
      'agent: Let me look.',
      'tasks',
      'command done',
      'agent: All good.',
    ]);
    const { rows } = await conversation.rows();
    assert.deepEqual(rows[3].tasks, [{ title: 'Look', state: 'done' }]);
    assert.equal(rows[4].output, '# Sample\n');
    assert.deepEqual(conversation.detail.abilities.commands, [{ name: 'tidy', description: 'Tidy up' }]);
  });

  it('shows output while a command runs, and keeps all of it', async () => {
    const command = 'seq 20000; while [ ! -e go ]; do sleep 0.05; done';
    const { conversation, repository } = await begin([{ run: command }], { approvals: 'never' });
    const row = async () => (await conversation.rows()).rows.find(({ kind }) => kind === 'tool');
    await until(async () => (await row()).output.endsWith('20000\n'));
    assert.equal((await row()).state, 'running');
    repository.write({ go: '' });
    await conversation.settled();
    assert.equal((await conversation.wholeOutput((await row()).clippedFrom)).split('\n').length, 20001);
  });

  it('starts in plan mode, and leaves it when the user says', async () => {
    const { agent, conversation, next } = await begin([], { plan: true });
    await conversation.settled();
    assert.equal(conversation.detail.abilities.mode, 'plan');
    await conversation.setMode('code');
    assert.equal(await next('Build it', { write: 'a.txt', text: '' }), 'idle');
    assert.deepEqual(
      agent.received.flatMap(({ params }) => params?.modeId ?? []),
      ['plan', 'code'],
    );
    assert.equal(conversation.detail.abilities.mode, 'code');
  });

  it('stands in for the plan mode of an agent that has none', async () => {
    const { agent, conversation } = await begin([{ write: 'a.txt', text: '' }], { plan: true, minimal: true });
    await requestOf(conversation);
    assert.match(agent.prompts[0], /Make a plan/);
    await conversation.stop();
  });

  it('answers a side question without acting on it, and keeps it out of the conversation', async () => {
    const { agent, conversation } = await begin([{ say: 'Hello' }]);
    await conversation.settled();
    assert.equal(await conversation.ask(agent.prompt('Aside', { permit: { kind: 'execute' } })), 'denied');
    assert.deepEqual(await outline(conversation), ['agent: Hello']);
  });
});

describe('stopping an ACP agent', () => {
  it('keeps the partial reply, and never sends the prompt again', async () => {
    const { agent, conversation, next } = await begin([{ say: 'Partly' }, { hold: 'h' }, { say: ' all' }]);
    await until(() => agent.reached('h'));
    await conversation.stop();
    assert.equal(await next('Second', { say: 'Fresh' }), 'idle');
    assert.deepEqual(await outline(conversation, 1), ['agent: Partly', 'notice: Stopped']);
    assert.deepEqual(await outline(conversation, 2), ['agent: Fresh']);
    assert.deepEqual(agent.prompts, ['First #1', 'Second #2']);
    assert.equal(new Set(agent.received.map(({ pid }) => pid)).size, 1);
  });

  it('withdraws a waiting request', async () => {
    const { conversation, repository } = await begin([{ run: 'touch made' }]);
    await requestOf(conversation);
    await conversation.stop();
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual(await outline(conversation), ['command interrupted', 'notice: Stopped']);
    assert.equal(repository.has('made'), false);
  });

  it('works before the agent has started, and does not carry over', async () => {
    const agent = new AcpAgent({ slowStart: true });
    const { conversations } = await oneWindow();
    const task = { prompt: 'Never sent', folder: createRepository().root, agent: { command: agent.command } };
    const id = crypto.randomUUID();
    const starting = conversations.start(task, { id });
    await until(() => agent.reached('start'));
    const conversation = conversations.get(id);
    const stopping = conversation.stop();
    const server = await sharedServer();
    await until(() => existsSync(`${new GateFolder(server.shell, id).path}/stop.json`));
    agent.release('start');
    await Promise.all([starting, stopping]);
    assert.equal(await conversation.settled(), 'idle');

    await acpDriver({ server, id }).stop();
    assert.equal(await exchange(conversation, 'Sent'), 'idle');
    assert.deepEqual(agent.prompts, ['Sent']);
  });

  it('ends an agent that ignores it, and starts another for the next message', async () => {
    const { agent, conversation, next } = await begin([{ hold: 'h', deaf: true }], { minimal: true });
    await until(() => agent.reached('h'));
    await conversation.stop();
    assert.equal(await next('Second', { say: 'Back' }), 'idle');
    assert.equal(isAlive(agent.received[0].pid), false);
    assert.deepEqual(agent.prompts, ['First #1', 'Second #2']);
  });
});

describe('an ACP agent that fails', () => {
  it('is reported with its last words, and started again with its session', async () => {
    const { agent, conversation, next } = await begin([{ say: 'Half' }, { crash: 'out of memory' }]);
    assert.equal(await conversation.settled(), 'failed');
    assert.match((await outline(conversation)).join('\n'), /^agent: Half\nnotice: .*exit code 3.*out of memory$/);

    const statuses = [];
    conversation.onDidChange(() => statuses.push(conversation.summary.status));
    assert.equal(await next('Second', { run: 'touch made' }), 'waiting');
    assert.ok(!statuses.includes('idle'));
    assert.deepEqual(agent.prompts, ['First #1', 'Second #2']);
    assert.ok(agent.received.some(({ method }) => method === 'session/load'));
    await conversation.stop();
  });

  it('goes on with the next message after its gate was killed', async () => {
    const { agent, conversation, next } = await begin([{ hold: 'killed' }]);
    await until(() => agent.reached('killed'));
    const gate = execFileSync('ps', ['-o', 'ppid=', '-p', String(agent.received[0].pid)], { encoding: 'utf8' });
    process.kill(Number(gate), 'SIGKILL');
    assert.equal(await conversation.settled(), 'failed');
    assert.equal(await next('Second'), 'idle');
    assert.deepEqual(agent.prompts, ['First #1', 'Second #2']);
  });

  it('is told the conversation so far if it cannot load a session, and the failed message on resuming', async () => {
    const { agent, conversation, next } = await begin([{ say: 'Noted' }], { minimal: true });
    assert.equal(await next('Second', { crash: 'oops' }), 'failed');
    await conversation.resume();
    assert.equal(await conversation.settled(), 'idle');
    assert.equal(agent.prompts.length, 3);
    assert.match(agent.prompts[2], /^Continue\..*First #1.*Noted.*Second #2/s);
  });

  it('does not get a prompt again after an internal error', async () => {
    const { agent, conversation, next } = await begin([{ fail: 'overloaded' }]);
    assert.equal(await next('Second', { fail: 'overloaded' }), 'failed');
    assert.equal(await next('Third'), 'idle');
    assert.deepEqual(agent.prompts, ['First #1', 'Second #2', 'Third #3']);
    assert.match((await outline(conversation, 1))[0], /overloaded/);
  });

  it('is named when its program does not exist', async () => {
    const { conversation } = await begin([], { agent: { command: ['no-such-agent'] } });
    assert.equal(await conversation.settled(), 'failed');
    assert.match(
      (await outline(conversation)).join(),
      /^notice: Could not start no-such-agent: it was not found[^]*missing\.$/,
    );
  });

  it('gets a key that was corrected meanwhile', async () => {
    const { agents } = await oneWindow();
    const agent = new AcpAgent();
    const profile = { name: 'Keyed', preset: 'claude-code', command: agent.command };
    const { id } = await agents.profiles.save({ ...profile, keys: { ANTHROPIC_API_KEY: 'dummy-wrong-key' } });
    const { conversation, repository } = await begin([], {
      agent: 'Keyed',
      prompt: agent.prompt('Try', { fail: '401' }),
      minimal: true,
    });
    assert.equal(await conversation.settled(), 'failed');
    await agents.profiles.save({ ...profile, id, keys: { ANTHROPIC_API_KEY: 'dummy-right-key' } });
    await exchange(conversation, agent.prompt('Again', { run: 'printenv ANTHROPIC_API_KEY > key', ask: false }));
    assert.equal(repository.read('key'), 'dummy-right-key\n');
    assert.equal(
      existsSync(`${new GateFolder((await sharedServer()).shell, conversation.id).path}/secrets.json`),
      false,
    );
  });

  it('leaves no process and no state behind when its conversation is deleted', async () => {
    const { agent, conversation, repository } = await begin([
      { run: 'sleep 600 >/dev/null 2>&1 & echo $! > pid', ask: false },
    ]);
    await conversation.settled();
    const pids = [agent.received[0].pid, Number(repository.read('pid'))];
    assert.ok(pids.every(isAlive));
    await (await oneWindow()).conversations.delete(conversation.id);
    await until(() => !pids.some(isAlive));
    assert.equal(existsSync(new GateFolder((await sharedServer()).shell, conversation.id).path), false);
  });
});

describe('rewinding an ACP agent that cannot fork', () => {
  it('starts it afresh with the kept turns, again and again', async () => {
    const { agent, conversation, repository, next } = await begin([{ say: 'One' }], { minimal: true });
    await next('Second', { write: 'a.txt', text: '', ask: false });
    await next('Third', { fail: 'oops' });
    await conversation.rewind(2);
    assert.equal(repository.has('a.txt'), false);
    await next('Fourth', { say: 'Four' });
    await next('Fifth');
    await conversation.rewind(3);
    await next('Sixth');
    await conversation.rewind(1);
    await next('Seventh');

    const told = agent.prompts.map((prompt) => prompt.match(/\w+(?= #)/g).join(' '));
    assert.deepEqual(told, ['First', 'Second', 'Third', 'Fourth First', 'Fifth', 'Sixth First Fourth', 'Seventh']);
    assert.equal(new Set(agent.received.map(({ pid }) => pid)).size, 4);
  });

  it('goes on in the same session when the rewinds are undone', async () => {
    const { agent, conversation, next } = await begin([]);
    await next('Second');
    await conversation.rewind(2);
    await conversation.rewind(1);
    await conversation.undoRewind();
    await conversation.undoRewind();
    await next('Third');
    assert.deepEqual(agent.prompts, ['First #1', 'Second #2', 'Third #3']);
    assert.equal(agent.received.filter(({ method }) => method === 'session/new').length, 1);
  });
});
