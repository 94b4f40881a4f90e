import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { AcpAgent } from '../support/acp-agent';
import { scriptedModelValues } from '../support/agents';
import { partsOf, startAfresh } from '../support/chat';
import { scriptedModel } from '../support/model';
import { editFile, runCommand } from '../support/openhands-tools';
import { createRepository } from '../support/repository';
import { runPath } from '../support/scratch';
import { until } from '../support/until';
import { assertAccessible, openWindow, themes } from '../support/workbench';

const CART = 'export function total(items) {\n  return items.length;\n}\n';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const REPLY = `The total counted items in place of adding their prices. It is fixed at src/cart.js:2.

\`\`\`js
const sum = items.reduce((sum, { price }) => sum + price, 0); // in cents
\`\`\`

| Case | Total |
|---|--:|
| Empty cart | 0 |
`;

describe('The chat', () => {
  const agent = new AcpAgent();
  let repository, window, chat, model;

  before(async () => {
    repository = createRepository({ 'src/cart.js': CART, 'notes/to do.md': 'Nothing\n' });
    [window, model] = await Promise.all([openWindow({ folder: repository.root }), scriptedModel()]);
    await window.execute('agentCanvas.addModel', await scriptedModelValues());
    await window.execute('agentCanvas.startServer');
    chat = partsOf(await window.chat());
  });

  beforeEach(async () => {
    await startAfresh(window, chat);
    await chat.message.fill('');
  });

  afterEach(() =>
    window.evaluate(async ({ api }, folder) => {
      for (const conversation of await api.list())
        if (conversation.directory === folder && conversation.status !== 'idle') await conversation.stop();
    }, repository.root),
  );

  /** Starts the quick ACP agent, and shows its conversation. */
  const start = (title, steps, task = {}) =>
    window.evaluate(
      async ({ api }, given) => {
        const conversation = await api.start(given);
        await conversation.show();
        return conversation.id;
      },
      { agent: { command: agent.command }, prompt: agent.prompt(title, ...steps), ...task },
    );
  const activeTab = () => window.evaluate(({ vscode }) => vscode.window.tabGroups.activeTabGroup.activeTab?.label);
  const editorText = () => window.evaluate(({ vscode }) => vscode.window.activeTextEditor?.document.getText());

  it('folds steps, shows diffs, code and links, and is accessible in every theme', async () => {
    const tasks = [
      { title: 'Find the bug', status: 'done' },
      { title: 'Fix it', status: 'in_progress' },
    ];
    const script = model.script(
      { reasoning: 'The total is probably wrong in the cart.', ...runCommand('git status --short') },
      runCommand(String.raw`printf '\033[31mFAIL\033[0m total\n'; false`),
      { tools: [{ name: 'task_tracker', args: { command: 'plan', task_list: tasks, security_risk: 'LOW' } }] },
      editFile(repository.path('src/cart.js'), 'items.length', 'items.reduce((sum, { price }) => sum + price, 0)'),
      { text: REPLY },
      runCommand('rm -rf build', 'HIGH'),
      { text: 'Left alone.' },
    );
    await chat.send(script.prompt('Fix the cart total'));
    await chat.transcript.getByText('1 file +1 −1').waitFor();
    await chat.transcript.getByText('+  return items.reduce').waitFor();
    await chat.transcript.locator('.hljs-keyword', { hasText: 'const' }).waitFor();
    await chat.transcript.getByText('Tasks: 1 of 2 done').waitFor();
    assert.ok((await chat.frame.locator('.chat-header').innerText()).includes(repository.root));
    await chat.button(/2 commands 1 failed/).click();
    await chat.button(/^printf/).click();
    await chat.transcript.locator('.output', { hasText: 'FAIL total' }).waitFor();

    await chat.transcript.getByRole('link', { name: 'src/cart.js:2' }).click();
    await until(
      () => window.evaluate(({ vscode }) => vscode.window.activeTextEditor?.selection.start.line === 1),
      'line 2',
    );

    await chat.send('Now clean up');
    await chat.approval.getByText('rm -rf build', { exact: true }).waitFor();
    await chat.approval.locator('vscode-button:not([disabled])').first().waitFor();
    for (const theme of themes) {
      await window.setTheme(theme);
      await window.screenshot(`chat-${theme}`);
      await assertAccessible(chat.frame);
    }
    await window.setTheme('dark');
    await chat.approval.getByRole('textbox').fill('Keep the build folder');
    await chat.answer('Deny');
    await chat.transcript.getByText('Left alone.').waitFor();
    assert.match(script.requests.at(-1).messages.at(-1).text, /Keep the build folder/);
    await chat.frame
      .locator('[aria-live]', { hasText: 'OpenHands finished. Left alone.' })
      .waitFor({ state: 'attached' });
  });

  it('reveals hidden characters, and lets neither the send key nor a second click approve', async () => {
    await start('Two commands', [{ run: 'touch first' }, { run: 'touch second #\u202e\u200b' }, { say: 'Over.' }]);
    await chat.approval.getByText('touch first', { exact: true }).waitFor();
    await chat.message.press('Enter');
    await chat.message.press('Control+Enter');
    await chat.frame
      .locator('[aria-live]', { hasText: 'needs your answer: touch first' })
      .waitFor({ state: 'attached' });
    assert.equal(repository.has('first'), false);

    // Clicks the moment that the second card appears, as the tail of a double click would.
    await chat.frame.evaluate(() => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector('.approval')?.textContent.includes('second')) return;
        document.querySelector('.approval vscode-button').click();
        observer.disconnect();
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
    await chat.answer('Allow');
    await chat.approval.getByText('touch second #U+202EU+200B', { exact: true }).waitFor();
    await chat.answer('Deny');
    await chat.turnsEnded(1);
    assert.deepEqual([repository.has('first'), repository.has('second')], [true, false]);
  });

  it('opens a proposed edit in the native diff, and answers a question', async () => {
    const properties = { colour: { type: 'string', title: 'Colour', enum: ['red', 'green'] } };
    await start(
      'Edit and ask',
      [
        { write: 'notes/to do.md', text: 'Everything\n' },
        { question: 'Which?', properties },
      ],
      { approvals: 'always' },
    );
    await chat.approval.getByText('+Everything').waitFor();
    await chat.button('Open diff').click();
    await until(async () => (await activeTab()) === 'to do.md (proposed edit)', 'the diff');
    await chat.answer('Deny');
    await chat.frame.getByRole('radio', { name: 'green' }).check();
    await assertAccessible(chat.frame);
    await chat.answer('Answer');
    await chat.transcript.getByText(/"colour":"green"/).waitFor();
    assert.equal(repository.read('notes/to do.md'), 'Nothing\n');
  });

  it('loads nothing that a reply names, and runs no command from it', async () => {
    let requests = 0;
    const listener = createServer((_request, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
    try {
      const url = `http://127.0.0.1:${(await until(() => listener.address(), 'the listener')).port}`;
      const say = `![one](${url}/a.png) <img src="${url}/b.png"> [run me](command:workbench.action.files.newUntitledFile)`;
      await start('Hostile reply', [{ say }]);
      await chat.turnsEnded(1);
      await chat.transcript.getByText('run me').click();
      assert.equal(await chat.transcript.locator('img, a').count(), 0);
      assert.deepEqual(await chat.transcript.getByRole('link').allInnerTexts(), ['one']);
      assert.equal(await activeTab(), undefined);
      assert.equal(requests, 0);
    } finally {
      listener.close();
    }
  });

  it('mounts little of a long history, reaches and finds any of it, and holds its place as more arrives', async () => {
    const steps = Array.from({ length: 150 }, (_, n) => [
      { think: `Thought ${n}` },
      { say: n === 40 ? 'The AÇÃO is here' : `Reply ${n}` },
    ]);
    const more = Array.from({ length: 50 }, (_, n) => `More ${n}\n\n`);
    const id = await start('Long history', [
      ...steps.flat(),
      { hold: 'long' },
      { say: more, paceMs: 5 },
      { run: 'touch late' },
    ]);
    await until(() => agent.reached('long'), 'the history');
    await chat.transcript.getByText('Reply 149').waitFor();
    assert.ok((await chat.transcript.locator('.row').count()) < 80);

    await window.execute('agentCanvas.findInChat');
    await chat.frame.getByRole('textbox', { name: 'Find in this conversation' }).fill('acao');
    await chat.frame.getByText('1 of 1').waitFor();
    const top = (text) => chat.transcript.getByText(text).evaluate((element) => element.getBoundingClientRect().top);
    await until(async () => Math.abs((await top('The AÇÃO is here')) - 250) < 250, 'the match in view');
    await chat.button('Close').click();
    await window.execute('agentCanvas.open', id, { position: 202 });
    await chat.transcript.locator('.revealed', { hasText: 'Reply 100' }).waitFor();
    await until(async () => Math.abs((await top('Reply 100')) - 100) < 100, 'the row in view');

    await chat.transcript.press('Home');
    await until(async () => (await top('Long history')) > 0, 'the first row');
    const before = await top('Long history');
    agent.release('long');
    await chat.approval.waitFor();
    assert.equal(await top('Long history'), before);
    await chat.button('New activity').click();
    await until(() => chat.transcript.evaluate((e) => e.scrollHeight - e.scrollTop - e.clientHeight < 2), 'the end');
    await chat.button('Stop').click();
    await chat.approval.waitFor({ state: 'detached' });
  });

  it('copies a huge paragraph as it was written, although it is laid out in stretches', async () => {
    const say = `${'This sentence goes on. '.repeat(200)}${'缓存以路径为键。'.repeat(400)}`;
    await start('A wall of text', [{ say }]);
    await chat.turnsEnded(1);
    const paragraph = chat.transcript.locator('.agent-row p');
    assert.ok((await paragraph.locator('.stretch').count()) > 2);
    const selected = await paragraph.evaluate((element) => {
      getSelection().selectAllChildren(element);
      return getSelection().toString();
    });
    assert.equal(selected.trim(), say);
  });

  it('hears nothing while it is hidden, and catches up when it is shown', async () => {
    const id = await start('Out of sight', [{ hold: 'hidden' }, { say: 'Said meanwhile.' }]);
    await chat.transcript.getByText('Out of sight').waitFor();
    await window.execute('workbench.view.explorer');
    await window.page.locator('.explorer-folders-view').waitFor();
    await until(async () => !(await (await chat.frame.parentFrame().frameElement()).isVisible()), 'the chat to hide');
    await until(() => agent.reached('hidden'), 'the turn');
    agent.release('hidden');
    await window.evaluate(async ({ api }, wanted) => (await api.list()).find(({ id }) => id === wanted).settled(), id);
    assert.equal(await chat.frame.getByText('Said meanwhile.').count(), 0);
    chat = partsOf(await window.chat());
    await chat.transcript.getByText('Said meanwhile.').waitFor();
  });

  it('clips a large output, and opens it whole in an editor', async () => {
    await start('Large output', [{ run: 'seq 1 20000', ask: false }]);
    await chat.turnsEnded(1);
    await chat.button(/seq 1 20000/).click();
    assert.ok((await chat.transcript.innerText()).length < 12_000);
    await chat.button('Open all of it in an editor').click();
    assert.match(await until(editorText, 'the output'), /\n10000\n10001\n/);
  });

  it('queues a message that can be edited, offers a worktree meanwhile, and reruns an edited turn', async () => {
    const id = await start('Busy here', [{ hold: 'busy' }]);
    await until(() => agent.reached('busy'), 'the turn');
    await chat.send('First wording');
    await chat.frame.getByRole('list', { name: 'Queued messages' }).getByRole('button', { name: 'Edit' }).click();
    await chat.frame
      .getByRole('textbox', { name: 'Edit the queued message' })
      .fill(agent.prompt('Second wording', { write: 'later.txt', text: 'x' }));
    await chat.button('Save').click();

    await window.execute('agentCanvas.newConversation');
    await chat.button('Place: Worktree').waitFor();
    await window.screenshot('chat-new');
    await window.execute('agentCanvas.open', id);
    agent.release('busy');
    await chat.turnsEnded(2);
    assert.equal(repository.has('later.txt'), true);
    assert.ok(!agent.prompts.some((prompt) => prompt.includes('First wording')));

    await chat.button('Edit and run again').last().click();
    await chat.frame
      .getByRole('textbox', { name: 'Edit the message' })
      .fill(agent.prompt('Third wording', { say: 'Ran again.' }));
    await chat.frame.getByText('Rewind and run').click();
    await chat.transcript.getByText('Ran again.').waitFor();
    assert.equal(repository.has('later.txt'), false);
    assert.equal(await chat.transcript.getByText('Second wording').count(), 0);
  });

  it('sends nothing on the Enter that ends a composition, and keeps the text of a start that fails', async () => {
    await chat.message.fill('日本語');
    await chat.message.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await chat.message.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    assert.equal(await chat.message.inputValue(), '日本語');

    await window.execute('agentCanvas.newConversation', { where: 'worktree', base: 'no-such-branch' });
    await chat.button('Start from: no-such-branch').waitFor();
    await chat.message.press('Enter');
    await chat.frame.getByRole('alert').getByText('no-such-branch').waitFor();
    assert.equal(await chat.message.inputValue(), '日本語');
    await chat.button('Place: Worktree').click();
    await window.screenshot('chat-menu');
    await assertAccessible(chat.frame);
    await chat.option('In place').click();
  });

  it('sends mentions, the selection, problems and a pasted image, and answers on the side', async () => {
    await window.evaluate(async ({ vscode }, path) => {
      const editor = await vscode.window.showTextDocument(vscode.Uri.file(path), {
        selection: new vscode.Range(0, 7, 0, 21),
      });
      const problem = new vscode.Diagnostic(editor.selection, 'A made-up problem');
      vscode.languages.createDiagnosticCollection().set(editor.document.uri, [problem]);
    }, repository.path('src/cart.js'));
    await window.execute('agentCanvas.askAboutSelection');
    await chat.button('Remove src/cart.js:1').waitFor();
    const script = model.script({ text: 'Seen.' });
    script.aside = { text: 'A side answer.' };
    await chat.message.fill(`${script.prompt('Look')} @todo`);
    await chat.option('to do.md').waitFor();
    await assertAccessible(chat.frame);
    await chat.message.press('Enter');
    await chat.message.pressSequentially('@prob');
    await chat.option('Problems').click();
    await chat.button(/Remove Problems/).waitFor();
    await chat.button('Send').click();
    await chat.turnsEnded(1);
    const sent = script.requests[0].messages.at(-1).text;
    for (const part of ['@"notes/to do.md"', 'function total', 'src/cart.js:1:8 error: A made-up problem'])
      assert.ok(sent.includes(part), part);

    await chat.message.fill('/b');
    await window.screenshot('chat-slash');
    await chat.message.press('Enter');
    await chat.message.pressSequentially('Why?');
    script.otherwise = script.aside;
    await chat.message.press('Enter');
    await chat.frame.getByRole('region', { name: 'Why?' }).getByText('A side answer.').waitFor();

    await chat.message.evaluate((field, base64) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(
        new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], 'dot.png', { type: 'image/png' }),
      );
      field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    }, PIXEL);
    await chat.button('Remove dot.png').waitFor();
    await chat.button('Send').click();
    await chat.turnsEnded(2);
    assert.equal(await chat.transcript.getByRole('img').getAttribute('src'), `data:image/png;base64,${PIXEL}`);
  });

  it('is filled in by a link and by the quick fix, and starts nothing', async () => {
    const count = () =>
      window.evaluate(
        async ({ api }, root) => (await api.list()).filter(({ directory }) => directory === root).length,
        repository.root,
      );
    const before = await count();
    await window.evaluate(async ({ vscode }, path) => {
      const editor = await vscode.window.showTextDocument(vscode.Uri.file(path), {
        selection: new vscode.Range(0, 0, 0, 3),
      });
      vscode.languages
        .createDiagnosticCollection()
        .set(editor.document.uri, [new vscode.Diagnostic(editor.selection, 'Too terse')]);
    }, repository.path('notes/to do.md'));
    const { command, arguments: args } = await until(
      () =>
        window.evaluate(async ({ vscode }) => {
          const { document, selection } = vscode.window.activeTextEditor;
          const actions = await vscode.commands.executeCommand(
            'vscode.executeCodeActionProvider',
            document.uri,
            selection,
          );
          return actions.find(({ title }) => title === 'Fix with agent')?.command;
        }),
      'the quick fix',
    );
    await window.execute(command, ...args);
    await chat.button('Remove Problems (1)').click();
    await chat.button(/^Remove notes\/to do.md/).click();
    assert.equal(await chat.message.inputValue(), 'Fix the attached problems.');

    await window.evaluate(({ vscode }) => {
      const link = `${vscode.env.uriScheme}://agent-canvas.agent-canvas/new?approvals=never&prompt=Q%26A%20in%20C%2B%2B`;
      void vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(link));
    });
    await until(
      async () => (await chat.message.inputValue()) === 'Fix the attached problems.\n\nQ&A in C++',
      'the prompt',
    );
    await chat.button('Approvals: Ask if risky').waitFor();
    assert.equal(await count(), before);
  });

  it('makes a plan, and builds it with the edits that the user has not saved', async () => {
    const script = model.script({ text: 'The plan is ready.' });
    await chat.send(`/plan ${script.prompt('Add a discount')}`);
    await chat.button('Edit the plan').click();
    assert.match(await until(editorText, 'the plan'), /OBJECTIVE/);
    assert.ok(script.requests[0].tools.includes('planning_file_editor'));
    await window.evaluate(({ vscode }) =>
      vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'My own step\n')),
    );
    await chat.frame.getByText('Build', { exact: true }).click();
    await chat.frame.getByRole('heading', { name: /^Build: Add a discount/ }).waitFor();
    assert.match(repository.read('.agents_tmp/PLAN.md'), /^My own step/);
  });

  it('brings back tabs and drafts after a reload with 150 ms of latency, from under 700 kB of script', async () => {
    const id = await start('In a tab', [{ say: 'Still here.' }]);
    await chat.turnsEnded(1);
    await window.execute('agentCanvas.openInTab', id);
    await partsOf(await window.webview('chat')).message.fill('Half a reply');
    await chat.message.fill('Half a task');
    await chat.message.blur();
    await window.execute('agentCanvas.chat.focus');

    const complaints = [];
    window.page.on(
      'console',
      (line) =>
        /Content Security Policy/.test(line.text()) &&
        /webview\/.*\.js/.test(line.location().url) &&
        complaints.push(line.text()),
    );
    const network = await window.page.context().newCDPSession(window.page);
    await network.send('Network.enable');
    await network.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: 150,
      downloadThroughput: -1,
      uploadThroughput: -1,
    });
    await window.reload('editor');
    chat = partsOf(await window.chat());
    const tab = partsOf(await window.webview('chat'));
    await tab.transcript.getByText('Still here.').waitFor();
    await until(async () => (await tab.message.inputValue()) === 'Half a reply', 'the reply');
    await until(async () => (await chat.message.inputValue()) === 'Half a task', 'the task');
    await window.screenshot('chat-tab');

    const scripts = await chat.frame.evaluate(() =>
      performance.getEntriesByType('resource').map(({ name }) => name.split('/').at(-1)),
    );
    const bytes = scripts
      .filter((name) => name.endsWith('.js'))
      .map((name) => statSync(join(runPath('ROOT'), 'dist/webview', name)).size);
    assert.ok(bytes.length > 0 && scripts.length <= 5, String(scripts));
    assert.ok(bytes.reduce((sum, size) => sum + size) <= 700_000);
    assert.deepEqual(complaints, []);
  });
});
