import assert from 'node:assert/strict';
import { createRepository } from '../support/repository';
import { sharedServer } from '../support/server';

import { openWindow } from '../support/workbench';

/** Runs in the extension host: a provider whose model follows the last message, and records what it is asked. */
function registerProvider({ vscode }) {
  const seen = (globalThis.editorModel = []);
  const info = {
    id: 'small/1',
    name: 'Small',
    family: 'small',
    version: '1',
    maxInputTokens: 100_000,
    maxOutputTokens: 4000,
  };
  vscode.lm.registerLanguageModelChatProvider('scripted', {
    provideLanguageModelChatInformation: () => [{ ...info, capabilities: { toolCalling: true } }],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, messages, { tools = [] }, progress) {
      const say = (text) => progress.report(new vscode.LanguageModelTextPart(text));
      const parts = messages.at(-1).content;
      const result = parts.find((part) => part instanceof vscode.LanguageModelToolResultPart);
      const text = (result?.content ?? parts)
        .map(({ value }) => value)
        .join('')
        .trim();
      seen.push({ tools: tools.map(({ name }) => name), text, answers: result?.callId });
      if (text.includes('Spend the quota') && !text.includes('Try again'))
        throw vscode.LanguageModelError.Blocked('The monthly quota is spent.');
      if (text.includes('Run it')) {
        const input = { command: 'echo "$((6 * 7))" | tee answer.txt', security_risk: 'LOW' };
        return progress.report(new vscode.LanguageModelToolCallPart('call-1', 'terminal', input));
      }
      say('The answer ');
      if (text.includes('Think for ever')) await new Promise(() => undefined);
      say('is there.');
    },
  });
}

describe('A model that the editor has', () => {
  let window, repository;
  const seen = () => window.evaluate(() => globalThis.editorModel);
  const start = (prompt) =>
    window.evaluate(async ({ api }, text) => {
      globalThis.conversation = await api.start({ prompt: text, agent: 'No key', approvals: 'never' });
      return globalThis.conversation.id;
    }, prompt);
  const outcome = () =>
    window.evaluate(async () => [await globalThis.conversation.settled(), await globalThis.conversation.transcript()]);

  before(async () => {
    repository = createRepository();
    window = await openWindow({ folder: repository.root });
    await window.evaluate(registerProvider);
  });

  it('is added with no key, and drives OpenHands through a tool call', async () => {
    await window.execute('agentCanvas.addModel');
    const page = await window.panel();
    await page.getByLabel('Provider').selectOption({ label: 'A model from VS Code (no key needed)' });
    await page.getByLabel('Model', { exact: true }).selectOption({ label: 'Small (scripted)' });
    await page.getByLabel('Name').fill('Small');
    await page.getByRole('button', { name: 'Test and save' }).click();
    await page.getByText('scripted/small/1 · from VS Code').waitFor();
    await window.execute('agentCanvas.addAgent', { name: 'No key', model: 'Small' });

    const id = await start('Run it');
    const [status, transcript] = await outcome();

    assert.deepEqual([status, repository.read('answer.txt')], ['idle', '42\n']);
    assert.match(transcript, /The answer is there\./);
    const { tools, text, answers } = (await seen()).at(-1);
    assert.deepEqual([tools.includes('terminal'), text.includes('42'), answers], [true, true, 'call-1']);

    const { agent } = await (await sharedServer()).client.conversations.getConversation(id);
    assert.equal((await fetch(`${agent.llm.base_url}/chat/completions`, { method: 'POST', body: '{}' })).status, 401);
  });

  it('streams its reply, and can be stopped', async () => {
    await start('Think for ever');
    await window.evaluate(() => globalThis.conversation.show());
    await (await window.chat()).getByText('The answer', { exact: true }).waitFor();
    await window.evaluate(() => globalThis.conversation.stop());
    assert.equal((await outcome())[0], 'idle');
  });

  it('passes on why it refused, and goes on after the window reloads', async () => {
    const id = await start('Spend the quota');
    const [status, transcript] = await outcome();
    assert.equal(status, 'failed');
    assert.match(transcript, /monthly quota is spent/);

    await window.reload();
    await window.evaluate(registerProvider);
    await window.evaluate(async ({ api }, wanted) => {
      globalThis.conversation = (await api.list()).find(({ id }) => id === wanted);
      await globalThis.conversation.send('Try again');
    }, id);
    assert.match((await outcome())[1], /The answer is there\./);
  });
});
