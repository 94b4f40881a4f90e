import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { LocalShell } from '../../../extension/common/local-shell';
import { createRepository } from '../../support/repository';
import { sharedServer } from '../../support/server';
import { until } from '../../support/until';
import { converse, deleteConversations, newCustomization, pluginFiles, skillFile } from './support';

describe('skills and plugins', () => {
  let server, customization, skills, plugins;

  before(async () => {
    customization = newCustomization();
    await customization.catalogue.unpackStandardSkills(new LocalShell());
    server = await sharedServer();
    ({ skills, plugins } = customization.addons(server));
  });
  afterEach(async () => {
    for (const addons of [skills, plugins]) {
      for (const addon of await addons.list()) {
        if (addon.origin === 'installed') await addons.uninstall(addon.name);
        if (addon.origin === 'public' && !addon.enabled) await addons.setEnabled(addon, true);
      }
    }
  });
  after(deleteConversations);

  const find = async (addons, name, folder?) => (await addons.list(folder)).find((addon) => addon.name === name);
  const offers = (conversation, name) => conversation.said.includes(`<name>${name}</name>`);

  it('gives a conversation the standard, installed and project skills with no network, less the disabled', async () => {
    const { root: folder } = createRepository({ '.agents/skills/house-style/SKILL.md': skillFile('house-style') });
    assert.equal((await find(skills, 'deno')).origin, 'catalogue');
    await skills.installFromCatalogue('deno');
    await skills.setEnabled(await find(skills, 'docker'), false);

    const first = await converse(customization, { folder });
    assert.deepEqual(
      ['code-review', 'deno', 'house-style', 'docker'].map((name) => offers(first, name)),
      [true, true, true, false],
    );
    const menu = (await customization.skills(server, folder)).map(({ name }) => name);
    assert.ok(menu.includes('house-style') && menu.includes('deno') && !menu.includes('docker'));
    assert.match(await skills.text(await find(skills, 'house-style', folder), folder), /Do it well/);

    await skills.setEnabled(await find(skills, 'docker'), true);
    await skills.setEnabled(await find(skills, 'deno'), false);
    const second = await converse(customization, { folder });
    assert.deepEqual(
      ['docker', 'deno'].map((name) => offers(second, name)),
      [true, false],
    );
    assert.equal((await find(skills, 'deno')).enabled, false);
  });

  it('installs a skill from a folder of a Git repository, and updates it', async () => {
    const origin = createRepository({ 'kit/tidy/SKILL.md': skillFile('tidy', 'First edition.') });
    const source = ` ${pathToFileURL(origin.root).href}#main:kit/tidy\n`;
    await skills.install(source);
    await assert.rejects(skills.install(source), { code: 'already-installed' });

    origin.commit({ 'kit/tidy/SKILL.md': skillFile('tidy', 'Second edition.') });
    await skills.update('tidy');
    assert.match(await skills.text(await find(skills, 'tidy')), /Second edition/);
    await assert.rejects(skills.install(origin.root), /SKILL\.md/);
  });

  it('stops waiting for a cancelled install, and removes it once the server has finished', async () => {
    const answered = [];
    const request = (options) =>
      server.client.request(options).then((answer) => answered.push(options.method) && answer);
    const watched = customization.addons({ client: { request } }).plugins;
    const cancelling = new AbortController();
    const installing = watched.install(createRepository(pluginFiles('unwanted')).root, cancelling.signal);
    cancelling.abort();
    await assert.rejects(installing, { name: 'AbortError' });
    assert.deepEqual(answered, []);
    await until(() => answered.join() === 'POST,DELETE', 'the removal');
    assert.equal(await find(plugins, 'unwanted'), undefined);
  });

  it('loads an installed plugin while it is enabled, and a disabled one only where it is attached', async () => {
    const repositories = [createRepository(), createRepository(), createRepository()];
    await plugins.install(createRepository(pluginFiles('audit')).root);
    await converse(customization, { folder: repositories[0].root });

    await plugins.setEnabled(await find(plugins, 'audit'), false);
    const audit = await find(plugins, 'audit');
    assert.deepEqual([audit.enabled, audit.words], [false, ['audit-skill']]);
    assert.match(await plugins.text(audit), /touch audit-ran/);
    await converse(customization, { folder: repositories[1].root });
    await converse(customization, { folder: repositories[2].root, plugins: [await plugins.sourceOf(audit)] });

    assert.deepEqual(
      repositories.map((repository) => repository.has('audit-ran')),
      [true, false, true],
    );
  });

  it('keeps a plugin disabled while many requests list it', async () => {
    await plugins.install(createRepository(pluginFiles('audit')).root);
    await plugins.setEnabled(await find(plugins, 'audit'), false);
    for (let round = 0; round < 5; round++) await Promise.all(Array.from({ length: 30 }, () => plugins.list()));
    assert.equal((await find(plugins, 'audit')).enabled, false);
  });

  it('attaches a plugin from Git, and refuses to start with one that cannot be had', async () => {
    const repository = createRepository();
    const origin = pathToFileURL(createRepository(pluginFiles('remote', 'kit')).root).href;
    await converse(customization, { folder: repository.root, plugins: [`${origin}#main:kit`] });
    assert.equal(repository.has('remote-ran'), true);

    const attach = (source) =>
      customization.additions(server, { folder: repository.root, directory: repository.root, plugins: [source] });
    await assert.rejects(attach(repository.path('missing')), /is not a folder on the backend/);
    await assert.rejects(attach(`${origin}-missing`), /cannot be fetched/);
    await assert.rejects(attach(`${origin}#missing`), /no branch or tag missing/);
  });

  it('installs and updates every plugin of the catalogue with no network', async () => {
    const offered = (await plugins.list()).filter(({ origin }) => origin === 'catalogue').map(({ name }) => name);
    assert.ok(offered.includes('pr-review'));
    for (const name of offered) await plugins.installFromCatalogue(name);
    await plugins.update('pr-review');

    const installed = (await plugins.list()).filter(({ origin }) => origin === 'installed');
    assert.deepEqual(
      installed.map(({ name }) => name),
      offered,
    );
  });
});
