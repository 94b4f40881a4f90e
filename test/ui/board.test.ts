import assert from 'node:assert/strict';
import { AcpAgent } from '../support/acp-agent';
import { scriptedModel } from '../support/model';
import { profileOf, realAgents } from '../support/real-agents';
import { createRepository } from '../support/repository';
import { until } from '../support/until';
import { assertAccessible, openWindow, themes } from '../support/workbench';

describe('The board, the tree and notifications', () => {
  const agent = new AcpAgent();
  const repository = createRepository({ 'app.js': 'export const port = 80;\n' });
  let window;
  let second;
  let board;

  const card = (title) => board.getByRole('article', { name: new RegExp(`^${title}`) });
  const column = (name) => board.getByRole('region', { name });
  const start = (title, ...steps) =>
    window.evaluate(async ({ api }, task) => (await api.start(task)).id, {
      prompt: agent.prompt(`${title}\n`, ...steps),
      agent: 'Swift',
      where: 'worktree',
    });

  before(async () => {
    window = await openWindow({ folder: repository.root });
    await window.execute('agentCanvas.addAgent', { name: 'Swift', command: agent.command });
    await window.execute('agentCanvas.conversations.focus');
  });

  it('keeps ten conversations in their columns in two windows, and notifies once', async () => {
    second = await openWindow({ folder: repository.root });
    await Promise.all([
      ...[1, 2, 3, 4, 5, 6].map((number) =>
        start(`Port module ${number}`, { say: 'Reading the module.' }, { hold: 'port' }),
      ),
      start(
        'Use port 8080',
        { write: 'app.js', text: 'export const port = 8080;\n' },
        { say: 'The port is now 8080.' },
      ),
      start('Read the port from the environment', { write: 'app.js', text: 'export const port = process.env.PORT;\n' }),
      start('Explain the layout', { say: 'There is one module.' }),
      start('Clean the build', { run: 'touch cleaned' }),
    ]);
    for (const { page } of [window, second])
      await page
        .locator('.statusbar')
        .getByText(/6 working · \d+ needs? you/)
        .waitFor();

    const told = async ({ page }) =>
      page.locator('.notification-list-item', { hasText: 'asks to run: touch cleaned' }).count();
    for (const one of [window, second]) await one.execute('notifications.showList');
    await until(async () => (await told(window)) + (await told(second)) > 0, 'the notification');
    assert.equal((await told(window)) + (await told(second)), 1);
    await second.close();
    await window.execute('notifications.clearAll');

    await window.execute('agentCanvas.openCanvas');
    board = await window.panel();
    await card('Clean the build').getByText('touch cleaned').waitFor();
    await column('To review').getByText('Would conflict with “Use port 8080” in app.js').waitFor();
    await column('Done').getByText('Explain the layout').waitFor();
    for (const theme of themes) {
      await window.setTheme(theme);
      await assertAccessible(board);
      await window.screenshot(`board-${theme}`);
    }
    await window.setTheme('dark');
  });

  it('approves, stops and replies from a card', async () => {
    await card('Clean the build').locator('vscode-button:not([disabled])', { hasText: 'Approve' }).click();
    await column('To review').getByText('Clean the build').first().waitFor();

    await column('Working').getByRole('button', { name: 'Stop' }).first().click();
    await window.page.locator('.statusbar').getByText('5 working').waitFor();
    agent.release('port');
    await column('Working').getByText('No agent is working.').waitFor();

    await board.getByRole('searchbox').fill('ONE MODULE');
    await card('Explain the layout').getByRole('button', { name: 'Reply' }).click();
    await card('Explain the layout').getByRole('textbox').fill('And the tests?');
    await card('Explain the layout').getByRole('textbox').press('Enter');
    await until(() => agent.prompts.some((prompt) => prompt.includes('And the tests?')), 'the reply');
    await board.getByRole('searchbox').fill('');
  });

  it('opens a search hit in the chat, and mirrors commands in a terminal', async () => {
    await window.runCommand('Agent Canvas: Search Conversations');
    await window.page.locator('.quick-input-box input').fill('touch clean');
    await window.pick('Clean the build');
    await (await window.chat()).getByText('Clean the build').first().waitFor();
    await window.runCommand("Agent Canvas: Show the Agent's Commands");
    await window.page.locator('.terminal-wrapper .xterm-rows').getByText('$ touch cleaned').waitFor();
    await window.execute('workbench.action.terminal.kill');
  });

  it('plays a sound with a notification, once that is asked for', async () => {
    await window.execute('workbench.action.closeAllEditors');
    const chat = await window.chat();
    await chat.evaluate(() => {
      globalThis.tones = 0;
      globalThis.OscillatorNode = class extends OscillatorNode {
        start() {
          globalThis.tones++;
          super.start();
        }
      };
    });
    const notified = async (title) => {
      await start(title, { say: 'Ready.' });
      await window.execute('notifications.showList');
      await window.page.locator('.notification-list-item', { hasText: title }).waitFor();
    };
    const setSound = (on) =>
      window.evaluate(
        ({ vscode }, value) => vscode.workspace.getConfiguration().update('agentCanvas.sound', value, true),
        on,
      );
    await notified('Finish quietly');
    await setSound(true);
    await notified('Finish aloud');
    await setSound(false);
    assert.equal(await until(() => chat.evaluate(() => globalThis.tones), 'the sound'), 1);
  });

  it('races three real agents from the board, tests them and lands the one that passes', async () => {
    await window.execute('notifications.clearAll');
    await window.execute('agentCanvas.openCanvas');
    board = await window.panel();
    const rivals = { 'Claude Code': 'MIT', Codex: 'GPL', Pi: 'BSD' };
    const script = (await scriptedModel()).script();
    const written = new Set();
    script.otherwise = ({ url, body }) => {
      const name = url.includes('/messages') ? 'Claude Code' : url.includes('/responses') ? 'Codex' : 'Pi';
      if (written.has(name)) return { text: 'Added.' };
      written.add(name);
      const folder = /\/[\w/.-]+\/worktrees\/[\w.-]+\/add-a-licence[\w-]+/.exec(
        JSON.stringify(body).replaceAll('\\n', ' '),
      );
      return { tools: [realAgents[name].write(`${folder[0]}/LICENCE`, `${rivals[name]}\n`)] };
    };
    const profiles = await Promise.all(Object.keys(rivals).map((name) => profileOf(realAgents[name])));
    for (const profile of profiles) await window.execute('agentCanvas.addAgent', profile);
    await board.getByRole('textbox', { name: /Describe a task/ }).fill(script.prompt('Add a licence\n'));
    for (const { name } of profiles) await board.getByRole('checkbox', { name, exact: true }).waitFor();
    for (const box of await board.locator('.launcher').getByRole('checkbox').all()) await box.uncheck();
    for (const { name } of profiles) await board.getByRole('checkbox', { name, exact: true }).check();
    await board.getByText('Race 3 agents').click();

    const ended = board.getByRole('cell').filter({ hasText: /To review|Done|Failed/ });
    await until(async () => (await ended.count()) === 3, 'all to finish');
    const transcripts = await window.evaluate(async ({ api }) =>
      Promise.all((await api.list()).map((one) => one.transcript())),
    );
    const raced = transcripts.filter((text) => text.includes(script.marker));
    assert.equal(raced.filter((text) => text.includes('Added.')).length, 3, raced.join());
    await board.getByLabel('Test command').fill('grep MIT LICENCE');
    await board.getByText('Run in each').click();
    await until(async () => (await board.getByText(/^(Passed|Failed)/).count()) === 3, 'the verdicts');
    await assertAccessible(board);
    await window.execute('notifications.clearAll');
    await board.getByRole('row').filter({ hasText: 'Passed' }).getByText('Land').click();
    await board.getByText(/is in your folder/).waitFor();
    await board.getByText('Archived').first().waitFor();
    await window.screenshot('race');
    assert.equal(repository.read('LICENCE'), 'MIT\n');
  });
});
