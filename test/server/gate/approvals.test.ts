import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { acpRequest } from '../../../extension/agents/acp/request';
import { createBackends } from '../../../extension/backends/create';
import { CanvasError } from '../../../extension/common/errors';
import { LocalShell } from '../../../extension/common/local-shell';
import { acpDriver } from '../../../extension/conversations/acp/driver';
import { writeTags } from '../../../extension/conversations/tags';
import { AcpAgent } from '../../support/acp-agent';
import { features } from '../../support/conversations';
import { createRepository } from '../../support/repository';
import { runPath, scratchHome } from '../../support/scratch';
import { sharedServer } from '../../support/server';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';
import { begin, exchange, oneWindow, outline, requestOf } from './talk';

describe("an ACP agent's approvals", () => {
  it('shows the edit before it happens, and allows it once', async () => {
    const { agent, conversation, repository } = await begin([{ write: 'README.md', text: 'new\n' }], {
      approvals: 'always',
    });
    const request = await requestOf(conversation);
    assert.deepEqual(request.actions[0].edit, {
      path: repository.path('README.md'),
      before: '# Sample\n',
      after: 'new\n',
    });
    assert.equal(repository.read('README.md'), '# Sample\n');

    await conversation.answer(request.id, { allow: true });
    assert.equal(await conversation.settled(), 'idle');
    assert.equal(repository.read('README.md'), 'new\n');
    assert.deepEqual(await outline(conversation), ['edit done']);
    assert.equal(agent.received.at(-1).result.outcome.optionId, 'allow_once');
  });

  it('shows a denied call as denied, and gives the agent the reason', async () => {
    const { agent, conversation, repository, next } = await begin([{ run: 'touch made' }], { minimal: true });
    const request = await requestOf(conversation);
    assert.deepEqual(request.actions, [{ kind: 'command', detail: 'touch made' }]);
    await conversation.answer(request.id, { allow: false, reason: 'Use the script' });
    assert.equal(await conversation.settled(), 'idle');
    assert.equal((await outline(conversation))[0], 'command denied');
    assert.equal(repository.has('made'), false);
    await next('Go on');
    assert.match(agent.prompts[1], /My reason: Use the script/);
  });

  it('lets reading and ordinary edits through in risky mode, and takes a new mode mid-turn', async () => {
    const steps = [{ run: 'ls' }, { write: 'a.txt', text: '' }, { write: '.env', text: '' }, { run: 'touch made' }];
    const { conversation, repository } = await begin(steps, { approvals: 'risky', minimal: true });
    const request = await requestOf(conversation);
    assert.equal(request.title, 'Write .env');
    await conversation.mark({ approvals: 'never' });
    assert.equal((await requestOf(conversation)).id, request.id);
    await conversation.answer(request.id, { allow: false });
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual(await outline(conversation), ['command done', 'edit done', 'edit denied', 'command done']);
    assert.deepEqual(
      ['a.txt', '.env', 'made'].map((file) => repository.has(file)),
      [true, false, true],
    );
  });

  it('judges each request by itself when an agent uses one id for all', async () => {
    const edit = { toolCallId: 'same', kind: 'edit', title: 'Edit', locations: [{ path: 'a.txt' }] };
    const { conversation } = await begin([{ permit: edit }, { permit: { toolCallId: 'same', title: 'Deploy' } }]);
    assert.deepEqual((await requestOf(conversation)).actions, [{ kind: 'other', detail: 'Deploy' }]);
    await conversation.stop();
  });

  it('is answered from another machine, through the server alone', async () => {
    const { conversation, repository } = await begin([{ run: 'touch made' }]);
    const request = await requestOf(conversation);
    const backends = createBackends({
      shell: new LocalShell(scratchHome()),
      root: runPath('ROOT'),
      vault: new MemoryVault(),
    });
    try {
      await backends.attach({ name: 'Far', ...(await sharedServer()).address });
      const far = await features({ backends, shell: new LocalShell(scratchHome()) });
      const same = await until(() => far.conversations.get(conversation.id));
      assert.equal((await requestOf(same)).id, request.id);
      await same.answer(request.id, { allow: true });
      assert.equal(await same.settled(), 'idle');
      assert.equal(repository.has('made'), true);
      await far.close();
    } finally {
      backends.dispose();
    }
  });

  it('cannot be had on a machine without Node, where only "never" starts', async () => {
    const companion = () => Promise.reject(new CanvasError('no-node', 'No Node.'));
    const target = {
      server: Object.create(await sharedServer(), { companion: { value: companion } }),
      id: crypto.randomUUID(),
    };
    const launch = { kind: 'acp', command: ['agent'], env: {}, secrets: {} } as const;
    await assert.rejects(acpRequest(target, launch, { approvals: 'risky', root: '/' }), /only run under “Never ask”/);
    const request = await acpRequest(target, launch, { approvals: 'never', root: '/' });
    assert.deepEqual(request.agent_settings.acp_command, ['agent']);
    await acpDriver(target).setApprovals('never');
    await assert.rejects(acpDriver(target).setApprovals('always'), { code: 'no-gate' });
  });

  it('allows a kind for the rest of the conversation, and nothing else', async () => {
    const { conversation, next } = await begin([{ write: 'a.txt', text: '' }], { approvals: 'always' });
    const request = await requestOf(conversation);
    assert.equal(request.allowKind, 'edits in this checkout');
    await conversation.answer(request.id, { allow: true, always: true });
    assert.equal(await next('More', { write: 'b.txt', text: '' }, { run: 'ls' }), 'waiting');
    assert.deepEqual(await outline(conversation), ['edit done', 'command running']);
    await conversation.stop();
  });

  it('never takes a second answer, or a message, for the approval of the next request', async () => {
    const { conversation, repository } = await begin([{ run: 'touch one' }, { run: 'touch two' }]);
    const first = await requestOf(conversation);
    // As another machine would, which shares no lock with this one.
    const elsewhere = acpDriver({ server: await sharedServer(), id: conversation.id });
    await elsewhere.answer(first, { allow: true });
    await until(() => conversation.detail.request?.title === 'touch two');
    await elsewhere.answer(first, { allow: true });

    assert.equal(await exchange(conversation, 'Yes, allow it'), 'idle');
    assert.deepEqual([repository.has('one'), repository.has('two')], [true, false]);
  });

  it("passes on the agent's questions, and the answers in the types that it asked for", async () => {
    const properties = {
      colour: { type: 'string', title: 'Colour', oneOf: [{ const: 'r', title: 'Red' }] },
      count: { type: 'integer' },
    };
    const { conversation } = await begin([{ question: 'Which?', properties }], { approvals: 'never' });
    const request = await requestOf(conversation);
    assert.deepEqual(request.questions[0].choices, [{ value: 'r', label: 'Red' }]);
    await conversation.answer(request.id, { allow: true, replies: { colour: 'r', count: '2' } });
    await conversation.settled();
    assert.deepEqual(await outline(conversation), ['agent: {"action":"accept","content":{"colour":"r","count":2}}']);
  });

  it('waits for an answer past the idle limit, while silence still times out', async () => {
    const server = await sharedServer();
    const agent = new AcpAgent();
    const { root } = createRepository();
    const id = crypto.randomUUID();
    const launch = {
      kind: 'acp',
      command: agent.command,
      env: {},
      secrets: {},
      settings: { acp_prompt_timeout: 4 },
    } as const;
    await server.client.conversations.createConversation({
      ...(await acpRequest({ server, id }, launch, { approvals: 'always', root })),
      conversation_id: id,
      workspace: { kind: 'LocalWorkspace', working_dir: root },
      autotitle: false,
      tags: writeTags({ approvals: 'always' }),
    });
    const { conversations } = await oneWindow();
    const conversation = await until(() => conversations.get(id));
    await conversation.send({ text: agent.prompt('Work', { run: 'ls' }, { hold: 'silent' }) });
    const request = await requestOf(conversation);
    // The passing of time is the very thing under test.
    await sleep(5000);
    await conversation.answer(request.id, { allow: true });
    assert.equal(await conversation.settled(), 'failed');
    assert.deepEqual(await outline(conversation), [
      'command done',
      'notice: The agent was silent for too long, so its turn was ended.',
    ]);
  });
});
