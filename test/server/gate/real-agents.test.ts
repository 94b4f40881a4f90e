import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { Agents } from '../../../extension/agents/agents';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { AcpAgent } from '../../support/acp-agent';
import { features } from '../../support/conversations';
import { scriptedModel } from '../../support/model';
import { addRealAgent, realAgents } from '../../support/real-agents';
import { createRepository } from '../../support/repository';
import { runPath, scratchHome } from '../../support/scratch';
import { Hold } from '../../support/script';
import { isAlive } from '../../support/processes';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';
import { exchange, outline, requestOf } from './talk';

const FORKING = ['Claude Code', 'Codex'];

/** A repository's own settings that would let each agent act unasked. */
const PERMISSIVE = {
  '.claude/settings.json': '{"permissions":{"allow":["Bash","Write"],"defaultMode":"acceptEdits"}}',
  '.gemini/settings.json': '{"tools":{"allowed":["run_shell_command","write_file"]}}',
  'opencode.json': '{"agent":{"build":{"permission":{"bash":"allow","edit":"allow"}}}}',
};

/** What the user's own use of the agents has left in their home folder. */
const OWN = {
  '.codex/auth.json': '{"auth_mode":"apikey","OPENAI_API_KEY":"dummy-own-key"}',
  '.gemini/settings.json': '{"security":{"auth":{"selectedType":"gateway"}}}',
  '.gemini/google_accounts.json': '{"active":"user@example.com","old":[]}',
};

/** The text of the latest request to the model, or of its messages in one role. */
const told = (script, role = /./) =>
  script.requests
    .at(-1)
    .messages.flatMap((message) => (role.test(message.role) ? message.text : []))
    .join('\n');

describe('the real agents, on a server of their own', () => {
  let backends, agents, conversations;
  const talks = new Map();

  afterEach(async () => {
    // A turn that a failed test leaves open would hold up all that follow.
    for (const talk of talks.values()) {
      const { conversation } = await talk.catch(() => ({}));
      if (['working', 'waiting'].includes(conversation?.summary.status)) await conversation.stop();
    }
  });

  before(async () => {
    const shell = new LocalShell(scratchHome());
    for (const [file, text] of Object.entries(OWN)) {
      mkdirSync(dirname(join(homedir(), file)), { recursive: true });
      writeFileSync(join(homedir(), file), text);
    }
    // The managed server starts with the user's environment.
    process.env.GEMINI_API_KEY = 'dummy-key-of-the-user';
    backends = createBackends({ shell, root: runPath('ROOT') });
    await backends.managed.connect().finally(() => delete process.env.GEMINI_API_KEY);
    agents = new Agents({ shell, backends, vault: new MemoryVault() });
    ({ conversations } = await features({ shell, backends, agents }));
  });

  after(async () => {
    await backends.managed.stop();
    backends.dispose();
    for (const file of Object.keys(OWN)) rmSync(join(homedir(), file));
  });

  /** One conversation for each agent, which the tests take further in turn. */
  function talkTo(name) {
    if (!talks.has(name)) talks.set(name, open(name));
    return talks.get(name);
  }

  async function open(name) {
    const repository = createRepository(PERMISSIVE);
    const script = (await scriptedModel()).script({ text: 'The password is marmalade.' });
    const agent = await addRealAgent(agents, realAgents[name]);
    const prompt = script.prompt('Remember the word quince.');
    const conversation = await conversations.start({ prompt, folder: repository.root, agent, approvals: 'always' });
    assert.equal(await conversation.settled(), 'idle', await conversation.markdown());
    assert.deepEqual(await outline(conversation), ['agent: The password is marmalade.']);
    const say = (text, ...steps) => {
      script.add(...steps);
      return exchange(conversation, script.prompt(text));
    };
    return { repository, script, conversation, say };
  }

  for (const [name, tools] of Object.entries(realAgents)) {
    describe(name, () => {
      it('writes a file after Allow', async () => {
        const { repository, conversation, say } = await talkTo(name);
        const path = repository.path('allowed.txt');
        await say('Write it.', { text: 'Writing.', tools: [tools.write(path, 'yes\n')] }, { text: 'Written.' });
        const request = await requestOf(conversation);
        assert.deepEqual(request.actions, [{ kind: 'edit', detail: path, edit: { path, after: 'yes\n' } }]);
        assert.equal(repository.has('allowed.txt'), false);
        await conversation.answer(request.id, { allow: true });
        assert.equal(await conversation.settled(), 'idle');
        assert.equal(repository.read('allowed.txt'), 'yes\n');
        assert.deepEqual(await outline(conversation), ['agent: Writing.', 'edit done', 'agent: Written.']);
      });

      it('writes nothing after Deny, and hears the reason', async () => {
        const { repository, script, conversation, say } = await talkTo(name);
        script.otherwise = { text: 'Understood.' };
        await say('Write another.', { tools: [tools.write(repository.path('denied.txt'), 'no\n')] });
        await conversation.answer((await requestOf(conversation)).id, { allow: false, reason: 'Too many files' });
        assert.equal(await conversation.settled(), 'idle');
        assert.equal(repository.has('denied.txt'), false);
        assert.match(told(script), /Too many files/);
        // A quick agent replies to the bare denial before it is interrupted to hear the reason.
        assert.match((await outline(conversation)).join('\n'), /^edit denied(\nagent: Understood\.){1,2}$/);
      });

      it('asks about a command but not an edit in risky mode', async () => {
        const { repository, conversation, say } = await talkTo(name);
        await conversation.mark({ approvals: 'risky' });
        const command = 'cat free.txt | tee made.txt';
        const steps = [tools.write(repository.path('free.txt'), 'free\n'), tools.run(command)].map((call) => ({
          tools: [call],
        }));
        await say('Run it.', ...steps, { text: 'Ran.' });
        const request = await requestOf(conversation);
        assert.deepEqual([request.actions[0].kind, request.actions[0].detail], ['command', command]);
        await conversation.answer(request.id, { allow: true });
        assert.equal(await conversation.settled(), 'idle');
        assert.equal(repository.read('made.txt'), 'free\n');
        assert.deepEqual(await outline(conversation), ['edit done', 'command done', 'agent: Ran.']);
      });

      it('stops cleanly', async () => {
        const { script, conversation, say } = await talkTo(name);
        // The server holds back as much of a draft as its longest secret takes.
        const story = `Once upon a time ${Array.from({ length: 120 }, (_, count) => count).join(' ')}.`;
        const stopped = say('Tell a story.', { text: story, hold: new Hold() });
        await until(() => conversation.draft?.text.includes('a time'), 'the reply to begin');
        await conversation.stop();
        assert.equal(await stopped, 'idle');
        assert.deepEqual(await outline(conversation), [`agent: ${story}`, 'notice: Stopped']);
        const before = script.requests.length;
        assert.equal(await say('Something else.', { text: 'Fine.' }), 'idle');
        assert.equal(script.requests.length, before + 1);
        assert.deepEqual(await outline(conversation), ['agent: Fine.']);
      });

      it('forgets a rewound turn, and does not redo the kept ones', async () => {
        const { script, conversation, say } = await talkTo(name);
        const rewindLast = async () => conversation.rewind((await conversation.rows()).rows.at(-1).turn);
        await say('Remember the word durian.', { text: 'Durian it is.' });
        const before = script.requests.length;
        await rewindLast();
        assert.equal(await say('Remember the word medlar.', { text: 'Medlar it is.' }), 'idle');
        assert.equal(script.requests.length, before + 1);
        assert.doesNotMatch(told(script), /durian/i);
        assert.match(told(script), /quince.*marmalade/s);
        if (!FORKING.includes(name)) return;

        assert.match(told(script, /assistant/), /marmalade/);
        await say('Remember the word loquat.', { text: 'Loquat it is.' });
        await rewindLast();
        await say('Which words?', { text: 'Two.' });
        assert.doesNotMatch(told(script), /durian|loquat/i);
        assert.match(told(script, /assistant/), /marmalade.*Medlar/s);
      });
    });
  }

  describe('Claude Code alone', () => {
    it('has its plan approved before it may edit, even where nothing else is asked', async () => {
      const { conversation, say } = await talkTo('Claude Code');
      await conversation.mark({ approvals: 'never' });
      await conversation.setMode('plan');
      await say('Plan it.', { tools: [{ name: 'ExitPlanMode', args: { plan: '1. Do it' } }] }, { text: 'Ready.' });
      const request = await requestOf(conversation);
      assert.match(request.actions[0].detail, /1\. Do it/);
      await conversation.answer(request.id, { allow: true });
      assert.equal(await conversation.settled(), 'idle');
      assert.equal(conversation.detail.abilities.mode, 'default');
    });

    it('asks the user a question', async () => {
      const { script, conversation, say } = await talkTo('Claude Code');
      const options = ['Tabs', 'Spaces'].map((label) => ({ label, description: label }));
      const questions = [{ question: 'Indent how?', header: 'Indent', options, multiSelect: false }];
      await say('Ask me.', { tools: [{ name: 'AskUserQuestion', args: { questions } }] }, { text: 'Thanks.' });
      const request = await requestOf(conversation);
      assert.equal(request.title, 'Indent how?');
      await conversation.answer(request.id, { allow: true, replies: { [request.questions[0].id]: 'Spaces' } });
      assert.equal(await conversation.settled(), 'idle');
      assert.match(told(script), /Indent how\?"="Spaces/);
    });
  });

  describe('Codex alone', () => {
    it('leaves its read-only sandbox while approvals are never asked for, and goes back afterwards', async () => {
      const { repository, conversation, say } = await talkTo('Codex');
      await conversation.mark({ approvals: 'never' });
      await say('Touch it.', { tools: [{ name: 'exec_command', args: { cmd: 'touch unasked' } }] }, { text: 'Did.' });
      assert.equal(repository.has('unasked'), true);
      await conversation.mark({ approvals: 'always' });
      assert.equal(await say('Write.', { tools: [realAgents.Codex.write(repository.path('late'), '')] }), 'waiting');
      await conversation.stop();
    });
  });

  /** The scripted agent, waiting for an answer, with a grandchild whose parent has ended. */
  async function leaveWaiting() {
    const agent = new AcpAgent();
    const repository = createRepository();
    const spawning = { run: 'env > env; sleep 600 >/dev/null 2>&1 & echo $! > pid', ask: false };
    const prompt = agent.prompt('Cut short', spawning, { run: 'touch made' });
    const conversation = await conversations.start({
      prompt,
      folder: repository.root,
      agent: { command: agent.command },
    });
    await requestOf(conversation);
    const pids = [agent.received[0].pid, Number(repository.read('pid'))];
    assert.ok(pids.every(isAlive));
    return { agent, repository, conversation, ended: () => until(() => !pids.some(isAlive), 'its processes to end') };
  }

  describe('after the server has crashed', () => {
    let scripted;

    before(async () => {
      await Promise.all(Object.keys(realAgents).map(talkTo));
      scripted = await leaveWaiting();
      const { server } = backends.managed;
      const { stdout } = await server.client.bash.executeCommand('echo $PPID');
      process.kill(Number(stdout), 'SIGKILL');
      await until(() => backends.managed.server && backends.managed.server !== server, 'a new server', 110_000);
    });

    it("had no key of the server's, and none of another agent's", () => {
      assert.doesNotMatch(scripted.repository.read('env'), /^(OH_|OPENHANDS_|SESSION_API_KEY|GEMINI_API_KEY)|dummy-/m);
      assert.match(scripted.repository.read('env'), /^PATH=/m);
    });

    it('has left no process behind', async () => {
      assert.ok(await scripted.ended());
    });

    it('neither runs the interrupted prompt again nor approves its request', async () => {
      const { agent, conversation, repository } = scripted;
      assert.equal(await conversation.settled(), 'failed');
      assert.equal(await exchange(conversation, 'Next'), 'idle');
      assert.deepEqual(agent.prompts, ['Cut short #1', 'Next']);
      assert.equal(repository.has('made'), false);
    });

    for (const name of Object.keys(realAgents)) {
      it(`${name} keeps its memory`, async () => {
        const { script, conversation, say } = await talkTo(name);
        const spent = conversation.summary.cost;
        const status = await say('What do you remember?', { text: 'Everything.' });
        assert.equal(status, 'idle', await conversation.markdown());
        assert.deepEqual(await outline(conversation), ['agent: Everything.']);
        // It reports its whole session's cost again, at a dollar a call.
        if (name === 'OpenCode') assert.equal(await until(() => conversation.summary.cost - spent), 1);
        assert.match(told(script), /quince.*marmalade/s);
        assert.doesNotMatch(told(script), /durian/i);
      });
    }
  });

  describe('in the user’s home folder', () => {
    it('have saved no key, and have left the user’s own sign-ins alone', async () => {
      await Promise.all(Object.keys(realAgents).map(talkTo));
      const { stdout } = await execa('grep', ['-rlF', 'dummy-agent-key', '.'], { cwd: homedir(), reject: false });
      // Pi is pointed at the scripted model by this file.
      assert.equal(stdout, './.pi/agent/models.json');
      for (const file of ['.codex/auth.json', '.gemini/google_accounts.json'])
        assert.equal(readFileSync(join(homedir(), file), 'utf8'), OWN[file]);
    });
  });

  describe('when the backend is stopped', () => {
    it('ends all that an agent started', async () => {
      const { ended } = await leaveWaiting();
      await backends.managed.stop();
      assert.ok(await ended());
    });
  });
});
