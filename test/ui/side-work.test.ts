import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { scriptedModelValues } from '../support/agents';
import { partsOf, startAfresh } from '../support/chat';
import { scriptedModel } from '../support/model';
import { editFile } from '../support/openhands-tools';
import { createRepository, Repository } from '../support/repository';
import { until } from '../support/until';
import { assertAccessible, openWindow } from '../support/workbench';

describe('Work beside a conversation', () => {
  const repository = createRepository({ 'notes.txt': 'one\ntwo\nthree\n' });
  const call = (name, args) => ({ tools: [{ name, args }] });
  const directoryOf = (words) =>
    window
      .evaluate(async ({ api }, text) => (await api.search(text))[0].directory, words)
      .then((at) => new Repository(at));
  let window, chat, model;

  before(async () => {
    [window, model] = await Promise.all([openWindow({ folder: repository.root }), scriptedModel()]);
    await window.execute('agentCanvas.addModel', await scriptedModelValues());
    chat = partsOf(await window.chat());
  });

  beforeEach(() => startAfresh(window, chat));

  it('opens the file and the preview that the agent shows', async () => {
    const site = createServer((_, response) =>
      response.setHeader('Content-Type', 'text/html').end('<h1>Storefront</h1>'),
    );
    await once(site.listen(0, '127.0.0.1').unref(), 'listening');
    const script = model.script(
      call('show_in_editor', { path: repository.path('notes.txt'), line: 2, security_risk: 'LOW' }),
      call('show_in_editor', { url: `http://localhost:${site.address().port}/`, security_risk: 'LOW' }),
      { text: 'There it is.' },
    );
    await chat.send(script.prompt('Show me'));
    await window.page.locator('.view-line', { hasText: 'three' }).waitFor();
    const line = await window.evaluate(({ vscode }) => vscode.window.visibleTextEditors[0].selection.start.line);
    assert.equal(line, 1);
    const headings = () => Promise.all(window.page.frames().map((frame) => frame.locator('h1').allInnerTexts()));
    await until(async () => (await headings()).flat().includes('Storefront'), 'the preview');
  });

  it('starts a task that the agent offers, with a copy of its files, and branches from a message', async () => {
    const child = model.script({ text: 'The child is documenting.' });
    const script = model.script(
      editFile(repository.path('notes.txt'), 'two', 'second'),
      call('propose_child_conversation', { task: child.prompt('Write the manual'), security_risk: 'LOW' }),
      { text: 'I have suggested it.' },
      { text: 'This is the fork.' },
    );
    await chat.send(script.prompt('Plan the release'));
    await chat.turnsEnded(1);
    assert.equal(child.requests.length, 0);
    await assertAccessible(chat.frame);
    await window.screenshot('offered-task');
    await chat.frame.getByText('Start a child conversation').click();
    await chat.transcript.getByText('The child is documenting.').waitFor();
    const files = await directoryOf('documenting');
    assert.deepEqual([files.root === repository.root, files.read('notes.txt')], [false, 'one\nsecond\nthree\n']);

    await window.evaluate(async ({ api }) => (await api.search('have suggested'))[0].show());
    await chat.transcript.getByText('Plan the release').hover();
    await chat.button('Branch from before this message').click();
    await window.page.getByText('The first message of the new branch').waitFor();
    await window.page.keyboard.press('Enter');
    await chat.transcript.getByText('This is the fork.').waitFor();
    assert.equal((await directoryOf('fork')).read('notes.txt'), 'one\ntwo\nthree\n');
  });

  it('attaches a dropped file, and mentions one that is dragged from the Explorer', async () => {
    const drop = async (fill, given?) =>
      chat.message.dispatchEvent('drop', { dataTransfer: await chat.frame.evaluateHandle(fill, given) });
    await drop(() => {
      const data = new DataTransfer();
      data.items.add(new File(['Out of stock'], 'report.txt', { type: 'text/plain' }));
      return data;
    });
    await chat.frame.getByText('report.txt').waitFor();
    await drop(
      (uri) => {
        const data = new DataTransfer();
        data.setData('application/vnd.code.uri-list', uri);
        return data;
      },
      `vscode-remote://${new URL(window.page.url()).host}${repository.path('notes.txt')}`,
    );
    await until(async () => (await chat.message.inputValue()).includes('@notes.txt'), 'the mention');
    const script = model.script({ text: 'Read.' });
    await chat.send(script.prompt('Read it'));
    await chat.turnsEnded(1);
    assert.match(script.requests[0].messages.at(-1).text, /Out of stock|report\.txt/);
  });
});
