import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { readLoaded } from '../../../extension/customization/loaded';
import { features } from '../../support/conversations';
import { scriptedModel } from '../../support/model';
import { createRepository, Repository } from '../../support/repository';
import { runPath, scratchFolder } from '../../support/scratch';
import { sharedBackends, sharedServer } from '../../support/server';
import { MemoryVault } from '../../support/vault';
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

  it("stop a later run when the script of a conversation's hook changes", async () => {
    const {
      conversations,
      customization: { workspace },
    } = await features();
    for (const { digest } of await workspace.find(server, place))
      await workspace.setAllowed(place.folder, digest, true);
    const script = (await scriptedModel()).script({ text: 'Done.' });
    const conversation = await conversations.start({ prompt: script.prompt(), folder: place.folder, where: 'folder' });
    await conversation.settled();
    assert.equal(repository.has('hook-ran'), true);

    repository.write({ 'scripts/my check.sh': 'touch changed-ran\n' });
    await assert.rejects(conversation.send({ text: 'Again.' }), { code: 'needs-consent' });
    assert.equal(repository.has('changed-ran'), false);
    await conversations.delete(conversation.id);
  });

  it('are found and kept off on a backend that is reached only through its API', async () => {
    const backends = createBackends({
      shell: new LocalShell(scratchFolder()),
      root: runPath('ROOT'),
      vault: new MemoryVault(),
    });
    try {
      await backends.attach({ name: 'Far', ...(await sharedBackends()).managed.server.address });
      const far = await backends.get('Far').connect();
      assert.equal(far.shell.local, false);
      assert.deepEqual(
        await customization.workspace.find(far, place),
        await customization.workspace.find(server, place),
      );

      const { plugins, hook_config: hooks } = await customization.additions(far, place);
      assert.equal(hooks, undefined);
      assert.deepEqual(JSON.parse(readFileSync(join(plugins[0].source, '.plugin/plugin.json'), 'utf8')), {
        name: 'lint',
      });
    } finally {
      backends.dispose();
    }
  });

  it('name the mistake in a hooks file, and send none of it', async () => {
    repository.write({ '.openhands/hooks.json': '{ "OnSave": [] }' });
    await allowAll();

    assert.match((await customization.workspace.find(server, place))[0].problem, /hooks\.json.*OnSave.*pre_tool_use/);
    assert.equal((await customization.additions(server, place)).hook_config, undefined);
  });
});
