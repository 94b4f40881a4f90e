import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { scriptedModelValues } from '../../support/agents';
import { everything, remoteMcp } from '../../support/mcp';
import { scriptedModel } from '../../support/model';
import { createRepository } from '../../support/repository';
import { sampleApp } from '../../support/sample-app';
import { until } from '../../support/until';
import { assertAccessible, openWindow } from '../../support/workbench';

describe('the customization pages', () => {
  let window, repository, remote;

  before(async () => {
    remote = await remoteMcp();
    const servers = {
      everything: { ...everything, env: { KEY: '${input:key}' } },
      broken: { command: 'no-such-program' },
    };
    const inputs = [{ id: 'key', description: 'The key', password: true }];
    repository = createRepository({
      '.vscode/mcp.json': `// Shared by the team\n${JSON.stringify({ inputs, servers })}`,
      '.openhands/hooks.json': JSON.stringify({ user_prompt_submit: [{ hooks: [{ command: 'touch hook-ran' }] }] }),
    });
    window = await openWindow({ folder: repository.root });
    await window.execute('agentCanvas.addModel', await scriptedModelValues());
  });
  after(async () => {
    remote.close();
    await window.evaluate(async ({ api }, folder) => {
      for (const conversation of await api.list()) if (conversation.directory === folder) await conversation.delete();
    }, repository.root);
  });

  async function open(section) {
    await window.execute('agentCanvas.openSettings', section);
    return window.panel();
  }
  const button = (within, name) => within.getByRole('button', { name, exact: true });
  const row = (panel, text) =>
    panel.locator('.items > li', { has: panel.locator('strong', { hasText: text }) }).first();
  const answer = (name) => button(window.page.locator('.monaco-dialog-box'), name).click();
  async function notification(text) {
    // A toast goes away by itself.
    await window.execute('notifications.showList');
    const item = window.page.locator('.notifications-center .notification-list-item', { hasText: text });
    await item.waitFor();
    return item;
  }
  async function look(panel, title) {
    await assertAccessible(panel);
    await window.screenshot(`customization ${title}`);
  }

  async function converse() {
    const prompt = (await scriptedModel()).script({ text: 'Done.' }).prompt();
    return window.evaluate(
      async ({ api }, task) => {
        const conversation = await api.start(task);
        await conversation.settled();
        return conversation.id;
      },
      { prompt, folder: repository.root, where: 'folder' },
    );
  }

  async function removeServer(name) {
    const panel = await open('mcp');
    await button(panel, `Remove ${name}`).click();
    await answer('Remove');
    await button(panel, `Remove ${name}`).waitFor({ state: 'detached' });
  }

  async function appFrame(selector) {
    return until(async () => {
      for (const frame of window.page.frames()) if (await frame.locator(selector).count()) return frame;
    }, selector);
  }

  it("offers a repository's hooks without holding up the conversation, runs them once allowed, and shows what was loaded", async () => {
    await converse();
    assert.equal(repository.has('hook-ran'), false);
    await button(await notification('stay off until you allow them'), 'Review').click();
    await window.execute('notifications.clearAll');
    const panel = await window.panel();
    await panel.getByText('touch hook-ran').waitFor();
    await look(panel, 'hooks');
    await button(panel, 'Allow').click();
    await button(panel, 'Turn off').waitFor();

    const id = await converse();
    assert.equal(repository.has('hook-ran'), true);
    await window.execute('agentCanvas.inspect', id);
    const text = await window.evaluate(({ vscode }) => vscode.window.activeTextEditor.document.getText());
    assert.match(text, /## Tools[^]*- terminal[^]*- code-review[^]*touch hook-ran[^]*## System prompt[^]*OpenHands/);
    await window.screenshot('customization inspect');
  });

  it("imports the workspace's MCP servers, tests them, and reports the broken one when a conversation starts", async () => {
    const panel = await open('mcp');
    await button(panel, 'Import…').click();
    await window.page.getByText('no-such-program').waitFor();
    await button(window.page.locator('.quick-input-widget'), 'OK').click();
    await window.page.getByText('everything: The key').waitFor();
    await window.enter('dummy-imported-key');
    await row(panel, 'everything').getByText('Works.').waitFor();
    await row(panel, 'broken').getByText('has no program').waitFor();
    await look(panel, 'mcp');

    await button(panel, 'Edit everything').click();
    assert.equal(await panel.getByLabel('Value of KEY').inputValue(), '');
    await look(panel, 'mcp form');
    await button(panel, 'Cancel').click();

    await converse();
    await notification('The MCP server broken did not start');
    await window.execute('notifications.clearAll');
    await removeServer('everything');
    await removeServer('broken');
  });

  it('signs in to an MCP server from a browser that cannot reach the backend', async () => {
    const panel = await open('mcp');
    await button(panel, 'Add server').click();
    await panel.getByLabel('Name').fill('guarded');
    await panel.getByLabel('Type').selectOption('http');
    await panel.getByLabel('Authentication').selectOption('oauth');
    await panel.getByLabel('Address').fill(`${remote.url}/oauth`);
    await panel.getByLabel('Address').press('Enter');

    const opening = window.page.context().waitForEvent('page');
    await button(panel, 'Sign in').click();
    await (await opening).close();
    // code-server cuts the path off a loopback link, so the test visits the page itself.
    const visit = await fetch(remote.signInPages.at(-1), { redirect: 'manual' });
    await window.page.getByText('Paste its address here').waitFor();
    await window.enter(visit.headers.get('location'));
    await row(panel, 'guarded').getByText('Works.').waitFor();
    await removeServer('guarded');
  });

  it('finds and installs a skill of the catalogue, and attaches a plugin to a new chat', async () => {
    const panel = await open('skills');
    await row(panel, 'code-review').waitFor();
    await look(panel, 'skills');
    await panel.getByRole('searchbox').fill('DENO');
    await button(row(panel, 'deno'), 'Install').click();
    await button(panel, 'Uninstall deno').click();
    await answer('Uninstall');
    await button(row(panel, 'deno'), 'Install').waitFor();

    await open('plugins');
    await button(panel, 'Use magic-test in a chat').click();
    await (await window.chat()).getByText('magic-test').waitFor();
    await look(panel, 'plugins');
  });

  async function installApp(source, title) {
    const panel = await open('apps');
    await panel.getByLabel('Install from Git or a folder').fill(source);
    await button(panel, 'Install').click();
    await panel.getByLabel(`${title} enabled`).click();
    await answer('Trust and Enable');
    return panel;
  }

  async function uninstallApp(title) {
    const panel = await open('apps');
    await button(panel, `Uninstall ${title}`).click();
    await answer('Uninstall');
    await button(panel, `Uninstall ${title}`).waitFor({ state: 'detached' });
  }

  it("shows a trusted app's page and its service in a tab that gets no secret", async () => {
    const panel = await installApp(sampleApp().root, 'Sample');
    await button(panel, 'Open Home').waitFor();
    const hasService = process.platform === 'linux';
    if (hasService)
      await button(panel, 'Start')
        .click()
        .then(() => panel.getByText('is running').waitFor());
    await look(panel, 'apps');

    await button(panel, 'Open Home').click();
    const page = await appFrame('#app button');
    assert.match(await page.locator('#app').innerText(), /Server \d+\.\d+[^]*Secret: 403/);
    if (hasService)
      await button(page, 'Service')
        .click()
        .then(() => appFrame('h1:text("From the service")'));
    await uninstallApp('Sample');
    assert.equal(await window.page.getByRole('tab', { name: 'Sample' }).count(), 0);
  });

  it("runs the catalogue's own whiteboard app unchanged, which saves a drawing on the backend", async () => {
    const source = `${dirname(require.resolve('@openhands/extensions/apps'))}/whiteboard`;
    await button(await installApp(source, 'Whiteboard'), 'Open Whiteboard').click();
    const page = await appFrame('#app canvas.interactive');
    await page.locator('canvas.interactive').click();
    await window.page.keyboard.press('r');
    await page.locator('canvas.interactive').dragTo(page.locator('canvas.interactive'), {
      sourcePosition: { x: 400, y: 300 },
      targetPosition: { x: 500, y: 400 },
    });
    const boards = () => globSync('.openhands/apps/whiteboard/boards/*/*', { cwd: homedir() });
    await until(
      () => boards().some((file) => readFileSync(join(homedir(), file), 'utf8').includes('"rectangle"')),
      'the drawing to be saved',
    );
    await uninstallApp('Whiteboard');
  });
});
