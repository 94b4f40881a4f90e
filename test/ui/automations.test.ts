import assert from 'node:assert/strict';
import { AcpAgent } from '../support/acp-agent';
import { createRepository } from '../support/repository';
import { until } from '../support/until';
import { assertAccessible, openWindow } from '../support/workbench';

describe('The automations page', function () {
  // The first test also starts a server and the automation service.
  this.timeout(240_000);
  const agent = new AcpAgent();
  const repository = createRepository();
  let window;
  let page;

  const click = (name) =>
    page
      .getByRole('button', { name, exact: typeof name === 'string' })
      .first()
      .click();
  const field = (label) => page.getByLabel(label, { exact: true });

  async function remove() {
    await click('Delete…');
    await window.page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await page.getByText('This automation no longer exists.').waitFor();
  }

  before(async () => {
    window = await openWindow({ folder: repository.root });
    await window.execute('agentCanvas.addAgent', { name: 'Night owl', command: agent.command });
    await window.execute('agentCanvas.automations.focus');
  });

  beforeEach(async () => {
    await window.execute('agentCanvas.openAutomations');
    page = await window.panel();
  });

  it('makes a schedule from a template, keeps the form while hidden, and offers a run for review', async () => {
    await page.getByText('More from the OpenHands catalogue').click();
    await page.getByText('Daily news digest').waitFor();
    await assertAccessible(page);
    await click(/Nightly dependency update/);
    await field('Prompt').fill(agent.prompt('Update', { write: 'lock.txt', text: 'new\n' }));
    await field('Agent').selectOption('Night owl');
    await field('Time zone').fill('Mars/Olympus');
    await page.getByText('is not a time zone').waitFor();
    await field('Time zone').fill('America/Sao_Paulo');
    await field('Repeat').selectOption('Custom (cron)');
    await field('Cron').fill('0 4 29 2 *');
    await page.getByText(/At 04:00 AM, on day 29.*February/).waitFor();
    assert.equal(await page.getByRole('list', { name: 'Next runs' }).getByRole('listitem').count(), 5);

    await window.evaluate(
      ({ vscode }, path) => vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path)),
      repository.path('README.md'),
    );
    await window.page.locator('.tab.active', { hasText: 'README.md' }).waitFor();
    await window.execute('workbench.action.closeActiveEditor');
    page = await window.panel();
    assert.equal(await field('Cron').inputValue(), '0 4 29 2 *');
    await assertAccessible(page);
    await click('Create');
    // The first automation starts the server and the service.
    await page.getByText('No runs yet.').waitFor({ timeout: 150_000 });
    await click('Run now');
    await page
      .getByRole('row', { name: /Succeeded/ })
      .getByRole('button', { name: 'Review' })
      .waitFor();
    await window.page.getByRole('treeitem', { name: /Nightly dependency update, Healthy/ }).waitFor();
    await assertAccessible(page);
    await click(/All automations/);
    await assertAccessible(page);
    await click('Turn off Nightly dependency update');
    await page.getByRole('button', { name: 'Turn on Nightly dependency update' }).waitFor();
    await click('Nightly dependency update');
    await remove();
  });

  it('shows a webhook made through the API, without its secret, and sends it a test event', async () => {
    const secret = 'a-secret-for-the-page';
    const { id, webhookUrl } = await window.evaluate(({ api }, automation) => api.automate(automation), {
      name: 'On issues',
      task: { prompt: agent.prompt('Triage', { run: 'touch seen' }), agent: { command: agent.command } },
      trigger: { webhook: 'github', secret },
    });
    await window.execute('agentCanvas.openAutomations', id);
    await page.getByText(webhookUrl).waitFor();
    await page.getByText('Send a test event').click();
    await click('Send');
    await page.getByRole('row', { name: /Needs you.*touch seen/ }).waitFor();
    assert.ok(!(await page.content()).includes(secret) && !window.log().includes(secret));
    await assertAccessible(page);
    await click('Cancel run');
    await page.getByRole('row', { name: /Cancelled/ }).waitFor();
    await remove();
  });

  it('fills the form from what an agent proposes, and creates nothing by itself', async () => {
    const proposal = { name: 'Morning lint', prompt: 'Run the linter.', trigger: { cron: '0 7 * * 1-5' } };
    const prompt = agent.prompt('Lint every weekday', { say: `\`\`\`automation\n${JSON.stringify(proposal)}\n\`\`\`` });
    await window.evaluate(async ({ api }, task) => (await api.start(task)).id, { prompt, agent: 'Night owl' });
    await window.page
      .locator('.notification-toast', { hasText: 'proposes the automation' })
      .getByRole('button', { name: 'Review…' })
      .click();
    await until(async () => (await field('Name').inputValue()) === 'Morning lint');
    assert.deepEqual([await field('Repeat').inputValue(), await field('Time').inputValue()], ['weekdays', '07:00']);
    assert.match(JSON.stringify(agent.received), /RUNTIME_SERVICES/);
    await click('Cancel');
    await page.getByText('Start from a template').waitFor();
    assert.equal(await page.getByText('Morning lint').count(), 0);
  });
});
