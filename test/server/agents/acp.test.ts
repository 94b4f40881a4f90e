import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { AcpAgent } from '../../support/acp-agent';
import { features } from '../../support/conversations';
import { gemini } from '../../support/formats/gemini';
import { messages } from '../../support/formats/messages';
import { responses } from '../../support/formats/responses';
import { ScriptedModel, scriptedModel } from '../../support/model';
import { createRepository } from '../../support/repository';
import { newUser, refusingAllBut } from './fixture';

describe('An ACP agent’s credentials', () => {
  let agents, server, shell, conversations, close, model;
  const start = (agent, prompt) =>
    conversations.start({ agent, prompt, folder: createRepository().root, approvals: 'never' });
  const claude = (keys) => ({ id: 'claude-code', name: 'Claude Code', preset: 'claude-code', keys });

  beforeEach(async () => {
    ({ agents, server, shell } = await newUser());
    ({ conversations, close } = await features({ agents }));
    model = await scriptedModel();
    model.speak(messages, responses, gemini);
  });

  // Left open, this user's window would send the next user's messages, with its own keys.
  afterEach(() => close());

  it('are only the secrets that its profile names, and follow a change', async () => {
    const program = new AcpAgent();
    await agents.secrets.save({ name: 'GIVEN', value: 'twelve-chars' }, { name: 'KEPT', value: 'dummy-kept' });
    await agents.profiles.save(claude({ ANTHROPIC_API_KEY: 'dummy-claude-key' }));
    const profile = await agents.profiles.save({
      name: 'Mine',
      command: program.command,
      env: 'MODE=quick',
      secrets: ['GIVEN'],
    });
    const show = { run: 'echo "has $MODE ${#GIVEN} ${#KEPT} ${#ANTHROPIC_API_KEY}"' };

    const conversation = await start('mine', program.prompt('Show', show));
    await conversation.settled();
    assert.match(await conversation.markdown(), /has quick 12 0 0/);

    await agents.profiles.save({ ...profile, env: 'MODE=slow', secrets: ['KEPT'] });
    await conversation.send({ text: program.prompt('Again', show) });
    await conversation.settled();
    assert.match(await conversation.markdown(), /has slow 0 10 0/);
  });

  it('are tried with their provider before they are saved', async () => {
    await refusingAllBut('dummy-right-key', async () => {
      const drafts = (key) => [
        claude({ ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: model.url }),
        { name: 'C', preset: 'codex', keys: { OPENAI_API_KEY: key, OPENAI_BASE_URL: `${model.url}/v1` } },
        { name: 'G', preset: 'gemini-cli', keys: { GEMINI_API_KEY: key, GEMINI_BASE_URL: model.url } },
      ];
      for (const draft of drafts('dummy-wrong-key')) {
        await assert.rejects(agents.profiles.test(draft, server), { code: 'key-refused' }, draft.preset);
      }
      const outcomes = await Promise.all(drafts('dummy-right-key').map((draft) => agents.profiles.test(draft, server)));
      // The scripted model answers the other two only as streams, which refuses nothing and proves nothing.
      assert.deepEqual(outcomes, [false, false, true]);
    });
  });

  it('include the MCP servers that its profile allows, with their own', async () => {
    const { settings } = server.client;
    const names = ['agents-allowed', 'agents-other'];
    for (const name of names)
      await settings.createMcpServer(name, { command: 'true', env: { TOKEN: `dummy-${name}` } });
    try {
      await agents.profiles.save({ name: 'Mine', command: 'mine', mcpServers: ['agents-allowed'] });
      const servers = Object.values((await agents.launch('Mine', server, {})).settings.mcp_config);
      assert.deepEqual(
        servers.map(({ env }) => env),
        [{ TOKEN: 'dummy-agents-allowed' }],
      );
    } finally {
      for (const name of names) await settings.deleteMcpServer(name);
    }
  });

  it('let Claude Code list its models before any conversation', async () => {
    await agents.profiles.save(claude({ ANTHROPIC_API_KEY: 'dummy-claude-key', ANTHROPIC_BASE_URL: model.url }));
    assert.match((await agents.models('Claude Code', server)).map(({ id }) => id).join(), /haiku/);
  });

  it('go to the base URL, also when Codex has a configuration of the user’s', async () => {
    const keys = { OPENAI_API_KEY: 'dummy-proxy-key', OPENAI_BASE_URL: `${model.url}/v1` };
    const env = { CODEX_CONFIG: '{"model_verbosity":"high"}' };
    await agents.profiles.save({ name: 'Proxied', preset: 'codex', model: 'gpt-5.5', keys, env });
    const script = model.script({ text: 'Through the proxy.' });
    const conversation = await start('Proxied', script.prompt());
    assert.equal(await conversation.settled(), 'idle');
    const { headers, body } = script.requests[0];
    assert.deepEqual([headers.authorization, body.text.verbosity], ['Bearer dummy-proxy-key', 'high']);
    await conversations.delete(conversation.id);
  });

  const moves = {
    'Claude Code': (url, key) => claude({ ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url }),
    'Claude Code, by a plain variable,': (url, key) => ({
      ...claude({ ANTHROPIC_API_KEY: key }),
      env: { ANTHROPIC_BASE_URL: url },
    }),
    Codex: (url, key) => ({
      id: 'codex',
      name: 'Codex',
      preset: 'codex',
      model: 'gpt-5.5',
      keys: { OPENAI_API_KEY: key, OPENAI_BASE_URL: `${url}/v1` },
    }),
    'Gemini CLI': (url, key) => ({
      id: 'gemini-cli',
      name: 'Gemini CLI',
      preset: 'gemini-cli',
      model: 'gemini-2.5-flash',
      keys: { GEMINI_API_KEY: key, GEMINI_BASE_URL: url },
    }),
  };
  for (const [name, draft] of Object.entries(moves)) {
    it(`move ${name} to another provider and back, each key to its own address, with its memory`, async () => {
      const other = await ScriptedModel.start();
      other.speak(messages, responses, gemini);
      other.unmarked.otherwise = { text: 'Moved.' };
      try {
        const { id } = await agents.profiles.save(draft(model.url, 'dummy-first-key'));
        const script = model.script({ text: 'The password is marmalade.' }, { text: 'Back.' });
        const conversation = await start(id, script.prompt());
        assert.equal(await conversation.settled(), 'idle');
        for (const [provider, key] of [
          [other, 'dummy-other-key'],
          [model, 'dummy-first-key'],
        ]) {
          await agents.profiles.save(draft(provider.url, key));
          await conversation.send({ text: script.prompt('Go on.') });
          assert.equal(await conversation.settled(), 'idle', await conversation.markdown());
        }

        const keysAt = ({ requests }) => new Set(JSON.stringify(requests).match(/dummy-(first|other)-key/g));
        assert.deepEqual([keysAt(model), keysAt(other)], [new Set(['dummy-first-key']), new Set(['dummy-other-key'])]);
        const replies = script.requests.at(-1).messages.filter(({ role }) => role === 'assistant');
        assert.match(replies.map(({ text }) => text).join(), /marmalade.*Moved/s);
        await conversations.delete(conversation.id);
      } finally {
        other.close();
      }
    });
  }

  it('are asked for when Claude Code has none', async () => {
    await assert.rejects(agents.launch('claude-code', server, {}), { code: 'not-set-up', message: /not signed in/ });
  });

  it('win over Claude Code’s sign-in, as the page says; a fixed key revives the turn; models can be switched', async () => {
    const login = join(homedir(), '.claude', '.credentials.json');
    const claudeAiOauth = { accessToken: 'dummy-login', expiresAt: Date.now() + 1e9, scopes: ['user:inference'] };
    await shell.writeFile(login, JSON.stringify({ claudeAiOauth }));
    try {
      const env = { CLAUDE_CODE_MAX_RETRIES: '0' };
      await agents.profiles.save({
        ...claude({ ANTHROPIC_API_KEY: 'dummy-wrong-key', ANTHROPIC_BASE_URL: model.url }),
        env,
      });
      const script = model.script();
      script.otherwise = ({ headers }) =>
        headers['x-api-key'] === 'dummy-right-key'
          ? { text: 'Revived.' }
          : { error: { status: 401, message: 'invalid x-api-key' } };
      const conversation = await start('Claude Code', script.prompt());
      assert.equal(await conversation.settled(), 'failed');
      assert.match(await conversation.markdown(), /Invalid API key/);
      assert.deepEqual(
        [script.requests[0].headers['x-api-key'], script.requests[0].headers.authorization],
        ['dummy-wrong-key', undefined],
      );

      await agents.profiles.save({ ...claude({ ANTHROPIC_API_KEY: 'dummy-right-key' }), env });
      const offered = await agents.modelsOf(conversation.summary, server);
      await conversation.switchModel(offered.find(({ id }) => id.includes('haiku')).id);
      await conversation.resume();

      assert.equal(await conversation.settled(), 'idle', await conversation.markdown());
      assert.match(await conversation.markdown(), /Revived\./);
      assert.match(script.requests.at(-1).model, /haiku/);
      await conversations.delete(conversation.id);
    } finally {
      rmSync(login);
    }
  });
});
