import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { partsOf } from '../support/chat';
import { messages } from '../support/formats/messages';
import { ScriptedModel } from '../support/model';
import { createRepository } from '../support/repository';
import { scratchFolder, scratchHome } from '../support/scratch';
import { until } from '../support/until';
import { assertAccessible, openWindow, themes } from '../support/workbench';

describe('A new user', () => {
  let window, model, page;
  let validKey = 'dummy-right-key';
  const button = (name) => page.getByRole('button', { name, exact: typeof name === 'string' });
  const field = (name) => page.getByLabel(name, { exact: true });
  const setUp = async () => {
    await window.execute('agentCanvas.setUp');
    page = await window.webview('onboarding');
  };
  const replyInChat = async (text) =>
    partsOf(await window.chat())
      .transcript.getByText(text)
      .first()
      .waitFor();

  before(async () => {
    model = await ScriptedModel.start();
    model.speak(messages);
    model.unmarked.aside = model.unmarked.otherwise = ({ headers: { authorization } }) => {
      if (authorization === 'Bearer dummy-login') return { text: 'Hello from Claude.' };
      return authorization === `Bearer ${validKey}`
        ? { text: `Hello with ${validKey.split('-')[1]}.` }
        : { error: { status: 401, message: 'Incorrect API key' } };
    };
    const HOME = scratchFolder('user');
    const claudeAiOauth = { accessToken: 'dummy-login', expiresAt: Date.now() + 1e9, scopes: ['user:inference'] };
    mkdirSync(join(HOME, '.claude'));
    writeFileSync(join(HOME, '.claude', '.credentials.json'), JSON.stringify({ claudeAiOauth }));
    window = await openWindow({
      folder: createRepository({ 'a.txt': 'a\n' }).root,
      env: { HOME, AGENT_CANVAS_HOME: scratchHome(), ANTHROPIC_BASE_URL: model.url },
      settings: { 'agentCanvas.localModelServers': [`${model.url}/v1`] },
    });
  });
  after(async () => {
    await window.execute('agentCanvas.stopServer');
    model.close();
  });

  it('who is signed in to Claude Code gets a reply in three clicks, typing nothing', async () => {
    await window.runCommand('Agent Canvas: Set Up an Agent');
    page = await window.webview('onboarding');
    assert.match(
      await page.locator('.agent-cards > button').first().innerText(),
      /Claude Code\s+Uses your Claude Code sign-in/,
    );
    await button(/^Claude Code/).click();
    for (const theme of themes) {
      await window.setTheme(theme);
      await window.screenshot(`onboarding ${theme}`);
      await assertAccessible(page);
    }
    await window.setTheme('dark');
    await button('Say hello').click();
    await replyInChat('Hello from Claude.');
  });

  it('has a wrong key caught before it is saved, and a local server looked for only on request', async () => {
    await setUp();
    await button(/^OpenHands/).click();
    await field('Provider').selectOption({ label: 'Ollama, LM Studio or another OpenAI-compatible server' });
    assert.equal(await field('Base URL').inputValue(), '');
    await button('Look for Ollama or LM Studio').click();
    await until(async () => (await field('Base URL').inputValue()) === `${model.url}/v1`);

    await field('API key').fill('dummy-wrong-key');
    await button('Test and save').click();
    await page.getByRole('alert').getByText('The provider refused the key').waitFor();
    await window.screenshot('onboarding wrong key');
    await assertAccessible(page);

    await field('API key').fill(' dummy-right-key ');
    await field('API key').press('Enter');
    await page.getByRole('region', { name: 'Set credentials' }).getByText('Uses scripted.').waitFor();
    await button('Say hello').click();
    await replyInChat('Hello with right.');
  });

  it('revives a failed conversation by fixing its key', async () => {
    validKey = 'dummy-renewed-key';
    const id = await window.evaluate(async ({ api }) => {
      const conversation = await api.start({ prompt: 'Hello again', agent: 'OpenHands' });
      return (await conversation.settled()) === 'failed' && conversation.id;
    });
    await window.execute('agentCanvas.setUp', undefined, id);
    page = await window.webview('onboarding');
    await field('API key').fill(validKey);
    await window.screenshot('onboarding revive');
    await button('Test and save').click();
    await replyInChat('Hello with renewed.');
    assert.doesNotMatch(window.log(), /dummy-\w+-key/);
  });
});
