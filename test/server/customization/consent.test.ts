import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readLoaded } from '../../../extension/customization/loaded';
import { createRepository, Repository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { sharedServer } from '../../support/server';
import { converse, deleteConversations, hooksFile, newCustomization, pluginFiles } from './support';

describe("a repository's hooks and plugins", () => {
  let server, customization, repository, place;

  beforeEach(async () => {
    server = await sharedServer();
    customization = newCustomization();
    repository = createRepository({
      '.openhands/hooks.json': `\uFEFF// Runs first.\r\n${hooksFile('sh "$OPENHANDS_PROJECT_DIR/scripts/my check.sh"')}`,
      'scripts/my check.sh': 'touch hook-ran\n',
      ...pluginFiles('lint', '.agents/plugins/any folder'),
      '.openhands/plugins/No Manifest/hooks/hooks.json': hooksFile('touch bare-ran'),
    });
    place = { folder: repository.root, directory: repository.root };
  });
  after(deleteConversations);

  const ran = (where) => ['hook-ran', 'lint-ran', 'bare-ran'].filter((file) => where.has(file));
  const withheld = async () =>
    (await customization.workspace.find(server, place))
      .filter(({ allowed }) => !allowed)
      .map(({ kind, name }) => name || kind);
  async function allowAll() {
    for (const { digest } of await customization.workspace.find(server, place))
      await customization.workspace.setAllowed(place.folder, digest, true);
  }

  it('stay off without consent, while the conversation goes ahead and says what it lacks', async () => {
    const launches = [];
    customization.onWillLaunch((launch) => launches.push(launch));
    const conversation = await converse(customization, place);

    assert.deepEqual(ran(repository), []);
    assert.doesNotMatch(conversation.said, /lint-skill/);
    assert.equal(launches[0].withheld.length, 3);
    assert.deepEqual((await customization.pluginsOf(server, conversation)).withheld, ['lint', 'No Manifest']);
    await customization.beforeRun(server, conversation);
  });

  it('run once allowed, in a worktree of the folder too', async () => {
    await allowAll();
    const worktree = new Repository(join(scratchFolder(), 'tree'));
    repository.git('worktree', 'add', worktree.root);
    const { id } = await converse(customization, { ...place, directory: worktree.root });

    assert.deepEqual(ran(worktree), ['hook-ran', 'lint-ran', 'bare-ran']);
    const loaded = await readLoaded(server, id);
    assert.ok(loaded.hooks.some(({ event, action }) => event === 'user_prompt_submit' && action === 'touch lint-ran'));
    assert.ok(loaded.skills.some(({ name }) => name === 'lint-skill'));
    assert.ok(loaded.tools.some(({ name }) => name === 'terminal'));
    assert.match(loaded.systemPrompt, /lint-skill/);
  });

  it('need consent again when a hook, its script or any file of a plugin changes', async () => {
    await allowAll();
    assert.deepEqual(await withheld(), []);
    repository.write({ '.openhands/hooks.json': hooksFile('true') });
    assert.deepEqual(await withheld(), ['hooks']);

    repository.git('checkout', '.');
    repository.write({ 'scripts/my check.sh': 'touch hook-ran other\n', '.agents/plugins/any folder/new.txt': '' });
    assert.deepEqual(await withheld(), ['hooks', 'lint']);
    await converse(customization, place);
    assert.deepEqual(ran(repository), ['bare-ran']);
  });

  it('are not allowed by consent to the same content in another folder, nor after it is withdrawn', async () => {
    const [{ digest }] = await customization.workspace.find(server, place);
    await customization.workspace.setAllowed(scratchFolder(), digest, true);
    assert.ok((await withheld()).includes('hooks'));
    await allowAll();
    await customization.workspace.setAllowed(`${place.folder}/`, digest, false);
    assert.deepEqual(await withheld(), ['hooks']);
  });

  it('stop a later run when a plugin appears, until it is allowed', async () => {
    const conversation = { ...place, id: 'later' };
    await customization.additions(server, conversation);
    repository.write(pluginFiles('newcomer', '.agents/plugins/newcomer'));

    await assert.rejects(customization.beforeRun(server, conversation), { code: 'needs-consent', message: /newcomer/ });
    await allowAll();
    await customization.beforeRun(server, conversation);
  });

  it('name the mistake in a hooks file, and send none of it', async () => {
    repository.write({ '.openhands/hooks.json': '{ "OnSave": [] }' });
    await allowAll();

    assert.match((await customization.workspace.find(server, place))[0].problem, /hooks\.json.*OnSave.*pre_tool_use/);
    assert.equal((await customization.additions(server, place)).hook_config, undefined);
  });
});
