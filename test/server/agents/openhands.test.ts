import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Agents } from '../../../extension/agents/agents';
import { keepServersInStep } from '../../../extension/agents/keep-in-step';
import { LocalShell } from '../../../extension/common/local-shell';
import { scriptedModel } from '../../support/model';
import { runCommand } from '../../support/openhands-tools';
import { scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';
import { converse, counting, modelDraft, newUser, refusingAllBut, removeProfilesOf } from './fixture';

const done = { text: 'Done.' };

describe('The OpenHands agent on a server', () => {
  let user, agents, server, first;
  const storedModels = async () =>
    (await server.client.profiles.listProfiles()).profiles.map(({ name }) => name).join();
  const storedKeys = async () => {
    const { installation } = await agents.registry.read();
    return (await server.client.settings.listSecrets()).secrets.filter(({ name }) => name.includes(installation));
  };

  beforeEach(async () => {
    user = await newUser();
    ({ agents, server } = user);
    first = await agents.savedModels.save(await modelDraft('first', 'dummy-first-key'));
  });
  afterEach(() => removeProfilesOf(agents));

  it('runs with its profile’s model, persona, tools and options, and only the secrets that it names', async () => {
    const shared = await agents.savedModels.saveConnection({
      name: 'Gateway',
      baseUrl: first.baseUrl,
      keys: { api_key: 'dummy-gateway-key' },
    });
    await agents.savedModels.save({ name: 'Second', model: 'second', connection: shared.id, options: { seed: 7 } });
    await agents.secrets.save({ name: 'GIVEN', value: 'twelve-chars' }, { name: 'KEPT', value: 'dummy-kept' });
    await agents.profiles.save({
      id: 'codex',
      name: 'Codex',
      preset: 'codex',
      keys: { OPENAI_API_KEY: 'dummy-codex' },
    });
    await agents.profiles.save({
      name: 'Revisão',
      model: 'second',
      persona: 'You review code.',
      instructions: 'Answer in verse.',
      tools: ['terminal', 'task_tool_set'],
      secrets: ['GIVEN'],
      mcpServers: ['not-on-this-backend'],
      options: { 'condenser.max_size': 80 },
    });

    const chat = await converse(agents, 'REVISÃO');
    const { last } = await chat.say(runCommand('echo "lengths ${#GIVEN} ${#KEPT} ${#OPENAI_API_KEY}"'), done);

    assert.equal(last.headers.authorization, 'Bearer dummy-gateway-key');
    assert.deepEqual([last.model, last.stream, last.body.seed], ['second', true, 7]);
    assert.match(last.messages[0].text, /You review code\.[^]*Answer in verse\./);
    assert.ok(last.tools.includes('task') && !last.tools.includes('file_editor'), last.tools.join());
    assert.match(last.messages.at(-1).text, /lengths 12 0 0/);
    assert.equal((await server.client.conversations.getConversation(chat.id)).agent.condenser.max_size, 80);
    assert.doesNotMatch(readFileSync(agents.registry.path, 'utf8'), /dummy-|twelve-chars/);
  });

  it('plans with tools that cannot change the code', async () => {
    const { last } = await (await converse(agents, undefined, { plan: true })).say(done);
    assert.ok(last.tools.includes('planning_file_editor'));
    assert.deepEqual(
      last.tools.filter((name) => ['terminal', 'file_editor'].includes(name)),
      [],
    );
  });

  it('makes no call to launch again or to refresh while nothing has changed', async () => {
    const { calls, server: counted } = counting(server);
    await agents.launch(undefined, counted, {});
    assert.ok(calls.splice(0).length > 0);
    await agents.launch(undefined, counted, { conversation: 'new' });
    await agents.refresh('OpenHands', counted, { id: 'new', checkout: 'new' });
    assert.deepEqual(calls, []);
  });

  it('revives a failed conversation with a key that another window fixed, and takes a secret away', async () => {
    await agents.secrets.save({ name: 'GIVEN', value: 'twelve-chars' });
    await agents.profiles.save({ name: 'Worker', secrets: ['GIVEN'] });
    const chat = await converse(agents, 'Worker');
    assert.equal((await chat.say({ error: { status: 401, message: 'Incorrect API key' } })).status, 'error');

    const otherWindow = new Agents(user);
    await otherWindow.savedModels.save({ ...first, keys: { api_key: 'dummy-fixed-key\n' } });
    await otherWindow.secrets.delete('GIVEN');
    await (
      await agents.refresh('Worker', server, chat)
    )({ isCounted: true });

    const { status, last } = await chat.say(runCommand('echo "length ${#GIVEN}"'), done);
    assert.deepEqual([status, last.headers.authorization], ['finished', 'Bearer dummy-fixed-key']);
    assert.match(last.messages.at(-1).text, /length 0/);

    await chat.say(runCommand('true'), runCommand('pwd'), done);
    await server.client.conversations.condenseConversation(chat.id);
    const summaries = (await scriptedModel()).requests.filter(({ model, tools }) => model === 'first' && !tools.length);
    assert.equal(summaries.at(-1).headers.authorization, 'Bearer dummy-fixed-key');
  });

  it('switches model, keeps streaming, and stays with it when the default changes', async () => {
    const chat = await converse(agents);
    await chat.say(done);
    await agents.savedModels.save(await modelDraft('second', 'dummy-second-key'));
    const third = await agents.savedModels.save(await modelDraft('third', 'dummy-third-key'));
    assert.deepEqual(
      (await agents.models('OpenHands', server)).map(({ id }) => id),
      ['first', 'second', 'third'],
    );

    await agents.switchModel('OpenHands', server, chat.id, 'Second');
    await agents.savedModels.makeDefault(third.id);
    await (
      await agents.refresh('OpenHands', server, chat)
    )({ isCounted: true });

    const { last } = await chat.say(done);
    assert.deepEqual(
      [last.model, last.stream, last.headers.authorization],
      ['second', true, 'Bearer dummy-second-key'],
    );
  });

  it('tests a draft with the stored key, names a refused one without showing it, and saves nothing', async () => {
    await refusingAllBut('dummy-first-key', async () => {
      await assert.rejects(
        agents.savedModels.test({ ...first, keys: { api_key: 'dummy-wrong-key' } }, server),
        (error) => {
          assert.equal(error.code, 'key-refused');
          return !error.message.includes('dummy-wrong-key');
        },
      );
      await agents.savedModels.test({ ...first, keys: { api_key: '' } }, server);
    });
  });

  it('names the option that the server refuses, without the key that its answer repeats', async () => {
    const draft = { ...first, options: { num_retries: -1 } };
    await assert.rejects(
      agents.savedModels.test(draft, server),
      ({ message }) => message.startsWith('num_retries: ') && !message.includes('dummy'),
    );
  });

  it('lets a second browser use the keys that the managed server holds, and erases none', async () => {
    const following = keepServersInStep(agents, user.backends);
    await until(async () => (await storedKeys()).length === 1).finally(() => following.dispose());

    const browser = new Agents({ ...user, vault: new MemoryVault() });
    await browser.savedModels.save({ ...first, name: 'Renamed' });
    await browser.keys.copyTo(server, () => [{ owner: first.id, field: 'api_key' }]);

    const { last } = await (await converse(browser)).say(done);
    assert.equal(last.headers.authorization, 'Bearer dummy-first-key');
  });

  it('reports a key that nobody can read, and leaves the server’s profile as it was', async () => {
    await agents.launch(undefined, server, {});
    const browser = new Agents({ ...user, vault: new MemoryVault() });
    await assert.rejects(browser.launch(undefined, server, {}), { code: 'key-unreadable', message: /first/ });
    const { profiles } = await server.client.profiles.listProfiles();
    assert.equal(profiles.find(({ name }) => name.endsWith(first.id)).api_key_set, true);
  });

  it('takes a deleted model and its key out of the server’s store', async () => {
    await agents.prepare(undefined, server);
    assert.ok((await storedModels()).includes(first.id));
    const following = keepServersInStep(agents, user.backends);
    await agents.savedModels.delete(first.id);
    const isGone = async () => !(await storedKeys()).length && !(await storedModels()).includes(first.id);
    await until(isGone, 'the model and its key to go').finally(() => following.dispose());
  });

  it('launches an agent that was prepared ahead, on a machine with no vault and no definitions', async () => {
    await agents.secrets.save({ name: 'GIVEN', value: 'twelve-chars' }, { name: 'KEPT', value: 'dummy-kept' });
    await agents.profiles.save({ name: 'Nightly', secrets: ['GIVEN'] });
    const saved = JSON.stringify(await agents.prepare('nightly', server));
    assert.doesNotMatch(saved, /dummy-|twelve-chars|KEPT/);
    assert.equal((await storedKeys()).length, 2);

    const prepared = JSON.parse(saved);
    const runner = new Agents({ shell: new LocalShell(scratchFolder()), backends: user.backends, prepared });
    const { last } = await (await converse(runner, prepared.choice)).say(runCommand('echo "length ${#GIVEN}"'), done);
    assert.equal(last.headers.authorization, 'Bearer dummy-first-key');
    assert.match(last.messages.at(-1).text, /length 12/);
  });

  describe('with profiles that the server has of its own', () => {
    before(async () => {
      const { client } = (await newUser()).server;
      await client.profiles.saveProfile('theirs', {
        llm: { ...(await scriptedModel()).llm, api_key: 'dummy-theirs', stream: false },
      });
      await client.agentProfiles.saveAgentProfile('from-canvas', {
        agent_kind: 'openhands',
        llm_profile_ref: 'theirs',
      });
      await client.settings.upsertSecret({ name: 'THEIR_TOKEN', value: 'dummy-their-token' });
      await client.agentProfiles.saveAgentProfile('their-acp', {
        agent_kind: 'acp',
        acp_server: 'custom',
        acp_command: '"my agent" --acp',
        secret_refs: ['THEIR_TOKEN'],
      });
    });
    after(async () => {
      await server.client.agentProfiles.deleteAgentProfile('from-canvas');
      await server.client.agentProfiles.deleteAgentProfile('their-acp');
      await server.client.profiles.deleteProfile('theirs');
      await server.client.settings.deleteSecret('THEIR_TOKEN');
    });

    it('offers, runs and plans with them, and changes nothing in them', async () => {
      const before = await server.client.agentProfiles.getAgentProfile('from-canvas');
      assert.equal((await agents.resolve('From-Canvas')).backend, 'local');
      assert.ok((await agents.list()).some(({ name }) => name === 'from-canvas'));

      const chat = await converse(agents, 'from-canvas', { plan: true });
      await agents.switchModel('from-canvas', server, chat.id, 'theirs');
      const { last } = await chat.say(done);

      assert.deepEqual([last.headers.authorization, last.stream], ['Bearer dummy-theirs', true]);
      assert.ok(last.tools.includes('planning_file_editor'));
      assert.deepEqual(await server.client.agentProfiles.getAgentProfile('from-canvas'), before);
    });

    it('starts their ACP command with the server’s secret, and not with ours of that name', async () => {
      await agents.secrets.save({ name: 'THEIR_TOKEN', value: 'dummy-our-token' });
      const { command, secrets } = await agents.launch('their-acp', server, {});
      assert.deepEqual([command, secrets], [['my agent', '--acp'], { THEIR_TOKEN: 'dummy-their-token' }]);
    });
  });
});
