import assert from 'node:assert/strict';
import { partsOf } from '../support/chat';
import { scriptedModel } from '../support/model';
import { editFile, runCommand } from '../support/openhands-tools';
import { createRepository } from '../support/repository';
import { scratchHome } from '../support/scratch';
import { Hold } from '../support/script';
import { assertAccessible, openWindow } from '../support/workbench';

describe('The main job', () => {
  let window;

  after(() => window?.execute('agentCanvas.stopServer'));

  it('takes a new user from a key to a reviewed fix, through an approval and a reload', async () => {
    const repository = createRepository({ 'cart.js': 'export const total = (a, b) => a - b;\n', 'build/old.js': '' });
    const model = await scriptedModel();
    const [streaming, afterEdit] = [new Hold(), new Hold()];
    const script = model.script(
      { text: ['I will clear ', 'the stale build first.'], hold: streaming, ...runCommand('rm -rf build', 'HIGH') },
      editFile(repository.path('cart.js'), 'a - b', 'a + b'),
      { hold: afterEdit, ...runCommand('git status --short') },
      { text: 'The total now adds.' },
    );
    window = await openWindow({ folder: repository.root, env: { AGENT_CANVAS_HOME: scratchHome() } });
    let chat = partsOf(await window.chat());

    await chat.button('Set up an agent').waitFor();
    await window.screenshot('main-job-first-run');
    await assertAccessible(chat.frame);
    await chat.button('Set up an agent').click();
    const setUp = await window.webview('onboarding');
    const field = (name) => setUp.getByLabel(name, { exact: true });
    await setUp.getByRole('button', { name: /^OpenHands/ }).click();
    await field('Provider').selectOption({ label: 'Ollama, LM Studio or another OpenAI-compatible server' });
    await field('Base URL').fill(model.llm.base_url);
    await field('Model').fill('scripted');
    await field('API key').fill(model.llm.api_key);
    await setUp.getByRole('button', { name: 'Test and save' }).click();
    await chat.frame.getByText('What should the agent do?').waitFor({ timeout: 120_000 });
    await window.execute('workbench.action.closeAllEditors');

    await chat.send(script.prompt('Fix the total'));
    await streaming.reached;
    await chat.transcript.getByText('I will clear the stale build first.').waitFor();
    streaming.release();
    await chat.approval.getByText('rm -rf build', { exact: true }).waitFor();
    assert.equal(repository.has('build/old.js'), true);
    await chat.answer('Allow');
    await afterEdit.reached;
    assert.equal(repository.has('build/old.js'), false);

    await window.reload();
    chat = partsOf(await window.chat());
    await chat.transcript.getByText('I will clear the stale build first.').waitFor();
    await chat.transcript.getByText('+export const total = (a, b) => a + b;').waitFor();
    await chat.button('Stop').waitFor();
    afterEdit.release();
    await chat.transcript.getByText('The total now adds.').waitFor();
    assert.equal(script.requests[0].headers.authorization, `Bearer ${model.llm.api_key}`);

    await chat.transcript.getByText('2 files +1 −1').waitFor();
    await chat.button('Review').click();
    await window.page
      .locator('.monaco-diff-editor .modified .view-line', { hasText: /a\s\+\sb/ })
      .first()
      .waitFor();
    await window.screenshot('main-job-review');
    assert.equal(repository.read('cart.js'), 'export const total = (a, b) => a + b;\n');
  });
});
