import assert from 'node:assert/strict';
import { Agents } from '../../../extension/agents/agents';
import { keepServersInStep } from '../../../extension/agents/keep-in-step';
import { agentChoices } from '../../../extension/agents/schema';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { oldestInstall, startBareServer } from '../../support/bare-server';
import { scriptedModel } from '../../support/model';
import { runPath, scratchHome } from '../../support/scratch';
import { MemoryVault } from '../../support/vault';
import { converse, modelDraft } from './fixture';

const done = { text: 'Done.' };

describe('Agents on the oldest server that can be attached', () => {
  let bare, backends, agents, server, following;

  before(async () => {
    bare = await startBareServer(await oldestInstall());
    const uses = { shell: new LocalShell(scratchHome()), vault: new MemoryVault() };
    backends = createBackends({ ...uses, root: runPath('ROOT') });
    agents = new Agents({ ...uses, backends });
    following = keepServersInStep(agents, backends);
    await backends.attach({ name: 'Old', url: bare.url, key: bare.key });
    server = await backends.get('Old').connect();
  });
  after(async () => {
    following.dispose();
    backends.dispose();
    await bare.stop();
  });

  it('uses the server’s own default for a user who has set nothing up', async () => {
    await server.client.profiles.saveProfile('theirs', { llm: (await scriptedModel()).llm });
    await server.client.agentProfiles.saveAgentProfile('codex', { agent_kind: 'openhands', llm_profile_ref: 'theirs' });
    const { name } = await agents.resolve(undefined, backends.get('Old'));
    assert.equal(name, 'codex (Old)');
    assert.equal((await (await converse(agents, name, { server })).say(done)).last.model, 'scripted');
  });

  it('runs and plans with our profile, and gives the server only the key of the model that runs', async () => {
    for (const name of ['unused', 'chosen']) await agents.savedModels.save(await modelDraft(name, `dummy-${name}-key`));
    await agents.secrets.save({ name: 'KEPT', value: 'dummy-kept' });
    await agents.profiles.save({
      name: 'Reviewer',
      persona: 'You review code.',
      tools: ['terminal', 'switch_llm', 'task_tool_set'],
    });

    const { last } = await (await converse(agents, 'Reviewer', { server, model: 'chosen' })).say(done);
    assert.equal(last.headers.authorization, 'Bearer dummy-chosen-key');
    assert.match(last.messages[0].text, /You review code\./);
    const planning = await (await converse(agents, 'Reviewer', { server, model: 'chosen', plan: true })).say(done);
    assert.deepEqual(
      ['planning_file_editor', 'terminal'].map((tool) => planning.last.tools.includes(tool)),
      [true, false],
    );

    assert.doesNotMatch(JSON.stringify(await server.client.profiles.listProfiles()), /unused/);
    assert.deepEqual((await server.client.settings.listSecrets()).secrets, []);
    assert.ok((await agentChoices(server)).fields.length > 0);
  });
});
