import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandOf } from '../../extension/agents/acp/install';
import { findPreset } from '../../extension/agents/acp/presets';
import { LocalShell } from '../../extension/common/local-shell';
import { scriptedModel } from '../support/model';
import { createRepository } from '../support/repository';
import { scratchFolder } from '../support/scratch';
import { sharedBackends } from '../support/server';
import { until } from '../support/until';
import { assertAccessible, openWindow } from '../support/workbench';

describe('The settings of models, agents and secrets', () => {
  let window, page, home, repository, server;
  const button = (name) => page.getByRole('button', { name, exact: true });
  const field = (name) => page.getByLabel(name, { exact: true });
  const row = (text) => page.getByRole('listitem').filter({ hasText: text });
  const saved = () => JSON.parse(readFileSync(join(home, 'agents.json'), 'utf8')).data;
  const open = (section) => page.getByRole('tab', { name: section, exact: true }).click();
  const look = async (name) => {
    await window.screenshot(`settings ${name}`);
    await assertAccessible(page);
  };

  before(async () => {
    home = scratchFolder('home');
    repository = createRepository({
      '.env': '\uFEFFexport DEPLOY_TOKEN="dummy-deploy"\r\nEMPTY=\r\nNPM_TOKEN=dummy-other\r\n',
    });
    server = await (await sharedBackends()).managed.connect();
    window = await openWindow({
      folder: repository.root,
      env: { AGENT_CANVAS_HOME: home, HOME: scratchFolder('user') },
    });
    await window.evaluate(({ api }, { url, key }) => api.attach({ name: 'Team', url, key }), server.address);
    await window.execute('agentCanvas.openSettings', 'models');
    page = await window.panel();
    await field('Backend').selectOption({ label: 'Team' });
  });

  it('adds a model on a connection, with an option of the server’s schema, and duplicates it', async () => {
    const { llm, requests } = await scriptedModel();
    await button('Add connection').click();
    await field('Name').fill('Gateway');
    await field('API key').fill('dummy-gateway-key');
    await field('Base URL').fill(llm.base_url);
    await button('Save').click();

    await button('Add model').click();
    await field('Provider').selectOption('openai');
    await page.locator('datalist option').first().waitFor({ state: 'attached' });
    await field('Model').fill('house-model');
    await field('Connection').selectOption({ label: 'Gateway' });
    await page.getByText('Advanced options').click();
    await field('Find an option').fill('seed');
    await field('Seed').fill('7.5');
    await button('Test and save').click();
    assert.match(await field('Seed').evaluate((input) => input.validationMessage), /whole number/);
    await field('Seed').fill('7');
    await look('model form');
    await button('Test and save').click();

    await button('Duplicate house-model').click();
    await button('Save without testing').click();
    await row('house-model 2').getByRole('button', { name: 'Make default' }).click();
    await row('house-model 2').locator('.badge').waitFor();
    await look('models');
    const { headers, body } = requests.findLast(({ model }) => model === 'house-model');
    assert.deepEqual([headers.authorization, body.seed], ['Bearer dummy-gateway-key', 7]);
  });

  it('imports secrets without replacing one unasked, and copies one to the backend only on request', async () => {
    const onBackend = async () => (await server.client.settings.listSecrets()).secrets.map(({ name }) => name);
    const before = await onBackend();
    await open('Secrets');
    await button('Add secret').click();
    await field('Name').fill('NPM_TOKEN');
    await field('Value').fill('dummy-npm-token\n');
    await button('Save').click();
    await row('NPM_TOKEN').waitFor();

    const importing = window.evaluate(
      ({ vscode }, path) => vscode.commands.executeCommand('agentCanvas.importSecrets', vscode.Uri.file(path)),
      repository.path('.env'),
    );
    await window.page.locator('.quick-input-list').getByText('replaces the saved value').waitFor();
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await importing;
    await row('DEPLOY_TOKEN').waitFor();
    assert.deepEqual(await onBackend(), before);

    await row('NPM_TOKEN').getByRole('button', { name: 'Copy to this backend' }).click();
    await until(async () => (await row('NPM_TOKEN').count()) === 2);
    await look('secrets');
    assert.equal(await server.client.settings.getSecret('NPM_TOKEN'), 'dummy-npm-token');
    await server.client.settings.deleteSecret('NPM_TOKEN');
  });

  it('adds an OpenHands profile, once the server accepts its options', async () => {
    await open('Agents');
    await button('Add agent').click();
    await field('Name').fill('Reviewer');
    await page.getByText('Tools and sub-agents').click();
    await field('May delegate to sub-agents').check();
    await field('file_editor').uncheck();
    await look('agent form');
    await page.getByText('Condenser and critic').click();
    await field('Max size').fill('1');
    await button('Test and save').click();
    await page
      .getByRole('alert')
      .getByText(/max_size/)
      .waitFor();
    await field('Max size').fill('80');
    await button('Test and save').click();
    await row('Reviewer').waitFor();

    const { tools, options } = saved().profiles.find(({ name }) => name === 'Reviewer');
    assert.deepEqual([tools.includes('task_tool_set'), tools.includes('file_editor')], [true, false]);
    assert.deepEqual(options, { 'condenser.max_size': 80 });
  });

  it('adds any ACP command, and catches an OAuth token with a base URL', async () => {
    await open('Agents');
    await button('Add agent').click();
    await field('Name').fill('Mine');
    await field('Runs').selectOption({ label: 'Another ACP program' });
    await field('Command').fill('"/opt/My Agent/run" --acp');
    await field('Command').press('Enter');
    await row('Mine').waitFor();
    assert.deepEqual(saved().profiles.at(-1).command, ['/opt/My Agent/run', '--acp']);

    await button('Edit Claude Code').click();
    await page.getByText('Other credentials').click();
    await field('OAuth token').fill('sk-ant-oat01-dummy');
    await field('Base URL').fill((await scriptedModel()).url);
    await button('Save without testing').click();
    await page
      .getByRole('alert')
      .getByText(/would be ignored/)
      .waitFor();
    await look('credentials');
    await field('Base URL').fill('');
    await button('Test and save').click();
    await row('Uses the saved CLAUDE_CODE_OAUTH_TOKEN.').waitFor();
    await look('agents');

    await button('Edit Claude Code').click();
    assert.equal(await field('OAuth token').inputValue(), '');
    await button('Cancel').click();
  });

  it('runs an agent’s sign-in in a terminal, and then shows it as signed in', async () => {
    // A stand-in for the download, since the real sign-in needs an account.
    const shell = new LocalShell(home);
    const [, program] = commandOf(findPreset('codex'), findPreset('codex').login, shell);
    await shell.writeFile(program.replace(/node_modules.*/, 'complete'), '');
    await shell.writeFile(
      program,
      `const folder = require('os').homedir() + '/.codex';
        require('fs').mkdirSync(folder);
        require('fs').writeFileSync(folder + '/auth.json', '{"tokens": {}}');`,
    );
    await open('Agents');
    await field('Backend').selectOption('local');
    await row('Codex').getByRole('button', { name: 'Sign in' }).click();
    await row('Uses your Codex sign-in.').waitFor();
    await field('Backend').selectOption({ label: 'Team' });
  });

  it('turns the backend’s memory on and off', async () => {
    await open('Agents');
    for (const isOn of [true, false]) {
      await button('Memory and critic…').click();
      await page.locator('.editor-form select').selectOption(String(isOn));
      await button('Save').click();
      await button('Add agent').waitFor();
      assert.equal((await server.client.settings.getSettings()).agent_settings.agent_context.load_memory, isOn);
    }
  });
});
