import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Address } from '../../extension/backends/server/address';
import type { Connection } from '../../extension/backends/server/connection';
import { rawConversation } from '../support/raw-conversation';
import { Relay } from '../support/relay';
import { scratchFolder, scratchHome } from '../support/scratch';
import { sharedServer } from '../support/server';
import { until } from '../support/until';
import { openWindow, type Window } from '../support/workbench';

describe('the Backends view', () => {
  let window: Window;
  let address: Address;
  let relay: Relay;
  const row = (name: string) =>
    window.page.locator('.pane:has([aria-label^="Backends"]) .monaco-list-row', { hasText: name });
  const notification = (text: string) => window.page.locator('.notification-list-item', { hasText: text });
  const asks = (text: string) => window.page.locator('.quick-input-message', { hasText: text }).waitFor();
  const dialogButton = (name: string) => window.page.locator('.monaco-dialog-box').getByRole('button', { name });

  async function attach(name: string) {
    await window.evaluate(({ api }, backend) => api.attach(backend), { name, url: relay.url, key: address.key });
    await row(name).filter({ hasText: 'Ready' }).waitFor();
  }
  async function press(name: string, action: string) {
    await row(name).hover();
    await row(name).getByRole('button', { name: action }).click();
  }

  before(async () => {
    [window, { address }] = await Promise.all([
      openWindow({ env: { AGENT_CANVAS_HOME: scratchHome() } }),
      sharedServer() as Promise<Connection>,
    ]);
    relay = await Relay.to(address.url);
    await window.execute('agentCanvas.backends.focus');
  });
  afterEach(() => window.execute('notifications.clearAll'));
  after(() => relay.close());

  it('starts the local server only when asked, shows its log, and stops it', async () => {
    assert.match(await row('Local').innerText(), /Stopped/);
    await press('Local', 'Start Local Server');
    await row('Local').filter({ hasText: 'Ready' }).waitFor({ timeout: 110_000 });
    await press('Local', 'Show Server Log');
    await window.page.locator('.part.panel .view-line', { hasText: '[server]' }).first().waitFor();
    await window.screenshot('backends-log');
    await press('Local', 'Stop Local Server');
    await row('Local').filter({ hasText: 'Stopped' }).waitFor();
  });

  it('adds a server after a mistyped key, and removes it', async () => {
    await window.runCommand('Agent Canvas: Add Backend');
    await window.pick('By Address');
    await asks('The address of the server');
    await window.enter(relay.url);
    await asks('A name for it');
    await window.enter('Office');
    await asks('session API key');
    await window.enter('a-mistyped-key');
    await notification('Office refused the key').getByRole('button', { name: 'Enter the Key Again' }).click();
    await asks('session API key');
    await window.enter(` ${address.key} `);
    await row('Office').filter({ hasText: 'Ready' }).waitFor();
    assert.ok(!window.log().includes(address.key));

    await window.runCommand('Agent Canvas: Remove Backend');
    if ((await row('').count()) > 2) await window.pick('Office');
    await dialogButton('Remove').click();
    await row('Office').waitFor({ state: 'detached' });
  });

  it('asks before a key would go over plain HTTP', async () => {
    await window.runCommand('Agent Canvas: Add Backend');
    await window.pick('By Address');
    await asks('The address of the server');
    await window.enter('http://agents.invalid');
    assert.match(await window.page.locator('.monaco-dialog-box').innerText(), /agents\.invalid without encryption/);
    await dialogButton('Cancel').click();
  });

  it('opens a remote file through the picker, saves it, and shows what an agent then changes', async () => {
    await attach('Remote');
    const file = join(scratchFolder(), 'ação notes.txt');
    writeFileSync(file, 'first\r\n');
    await press('Remote', 'Open File on Backend');
    await window.page.locator('.quick-input-list .monaco-list-row', { hasText: '.agent-canvas' }).waitFor();
    await window.page.locator('.quick-input-box input').fill(file);
    await window.page.locator('.quick-input-list .monaco-list-row', { hasText: 'notes.txt' }).waitFor();
    await window.page.keyboard.press('Enter');
    const editor = window.page.locator('.editor-instance .view-lines');
    await editor.getByText('first').waitFor();
    await window.evaluate(async ({ vscode }) => {
      const { document } = vscode.window.activeTextEditor;
      await vscode.window.activeTextEditor.edit((edit) => edit.insert(document.positionAt(0), 'saved '));
      await document.save();
    });
    assert.equal(readFileSync(file, 'utf8'), 'saved first\r\n');

    writeFileSync(file, 'changed by an agent\r\n');
    await rawConversation(await sharedServer());
    await editor.getByText('changed by an agent').waitFor();
  });

  it('runs commands in a remote terminal, and stops one with Ctrl+C', async () => {
    await attach('Remote');
    const folder = join(scratchFolder(), 'project');
    mkdirSync(folder);
    await press('Remote', 'Open Terminal on Backend');
    const screen = () =>
      window.evaluate(async ({ vscode }) => {
        for (const name of ['selectAll', 'copySelection', 'clearSelection'])
          await vscode.commands.executeCommand(`workbench.action.terminal.${name}`);
        return vscode.env.clipboard.readText();
      });
    const shows = (text: string) => until(async () => (await screen()).includes(text), `"${text}" in the terminal`);
    const type = (text: string) =>
      window.evaluate(({ vscode }, keys) => vscode.window.activeTerminal.sendText(keys, false), text);
    await shows('Commands run on Remote');
    await type(`cd ${folder}\recho $((6 * 7)) in $(basename $PWD); sleep 600\r`);
    await shows('42 in project');
    await type('\x03');
    await shows('Stopped');
    await window.screenshot('backends');
  });

  it('offers to update a key that the server stops taking', async () => {
    await attach('Remote');
    relay.refusesKeys = true;
    await notification('Remote refused the key').waitFor();
    await window.screenshot('backends-refused');
    relay.refusesKeys = false;
    await notification('Remote refused the key').getByRole('button', { name: 'Update Key' }).click();
    await asks('session API key');
    await window.enter(address.key);
    await row('Remote').filter({ hasText: 'Ready' }).waitFor();
  });
});
