import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AcpAgent } from '../support/acp-agent';
import { createRepository } from '../support/repository';
import { anotherBrowser, installedExtension, openWindow } from '../support/workbench';

describe('In Portuguese', () => {
  let data;

  // An empty language pack stands in for the marketplace's, so the editor's own words stay English.
  before(async () => {
    data = join(await installedExtension(), '..', '..', 'data');
    const translations = { vscode: join(data, 'empty.i18n.json') };
    const extensions = [{ extensionIdentifier: { id: 'test.pack' }, version: '1.0.0' }];
    mkdirSync(join(data, 'User'), { recursive: true });
    writeFileSync(translations.vscode, '{"contents":{}}');
    writeFileSync(
      join(data, 'languagepacks.json'),
      JSON.stringify({ 'pt-br': { hash: '0', extensions, translations } }),
    );
    writeFileSync(join(data, 'User', 'argv.json'), '{"locale":"pt-br"}');
  });

  after(() => rmSync(join(data, 'User', 'argv.json')));

  it('speaks it in the manifest, the host and the pages', async () => {
    const agent = new AcpAgent();
    const window = await openWindow({ folder: createRepository().root, browser: await anotherBrowser() });
    const task = { prompt: agent.prompt('Limpe', { run: 'touch limpo' }), agent: { command: agent.command } };
    await window.evaluate(async ({ api }, given) => (globalThis.started = await api.start(given)).show(), task);
    const sidebar = window.page.locator('.part.sidebar');
    await sidebar.getByText('Conversas', { exact: true }).waitFor();
    await sidebar.getByText('Precisa de você').waitFor();
    const chat = await window.chat();
    await chat.locator('vscode-button:not([disabled])', { hasText: 'Permitir' }).first().waitFor();
    await window.execute('agentCanvas.openCanvas');
    await (await window.panel()).getByText('Aprovar').waitFor();
    await window.screenshot('portuguese');
    await window.evaluate(() => globalThis.started.delete());
  });
});
