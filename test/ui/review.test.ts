import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AcpAgent } from '../support/acp-agent';
import { createRepository, Repository } from '../support/repository';
import { runPath, scratchFolder, scratchHome } from '../support/scratch';
import { until } from '../support/until';
import { assertAccessible, openWindow } from '../support/workbench';

const source = (edits = {}) =>
  Array.from({ length: 24 }, (_, at) => `${edits[at + 1] ?? `export const n${at + 1} = ${at + 1};`}\n`).join('');

describe('Review in the editor', () => {
  const agent = new AcpAgent();
  const icon = readFileSync(join(runPath('ROOT'), 'media', 'icon.png'));
  const repository = createRepository({
    'src/app.txt': source(),
    'src/old.txt': 'Nobody reads this.\n',
    'ação.md': '# Notes\n\nThey stay the same.\n',
    'icon.png': icon,
    'settings.json': '{}\n',
    '.openhands/setup.sh': 'echo "Dependencies are installed"\n',
  });
  let window;
  let page;

  /** Resolves with the conversation's id and files once its turn has ended. */
  const start = async (title, where, ...steps) => {
    const task = {
      prompt: agent.prompt(`${title}\n`, ...steps),
      agent: { command: agent.command },
      where,
      approvals: 'never',
    };
    const [id, directory] = await window.evaluate(async ({ api }, given) => {
      const conversation = await api.start(given);
      await conversation.settled();
      return [conversation.id, conversation.directory];
    }, task);
    return { id, files: new Repository(directory) };
  };
  const settled = (id) =>
    window.evaluate(async ({ api }, own) => (await api.list()).find((each) => each.id === own).settled(), id);
  const begin = (command, ...args) => void window.execute(`agentCanvas.${command}`, ...args).catch(() => undefined);
  const row = (text) => page.locator('.scm-view .monaco-list-row', { hasText: text }).first();
  const lens = (text) => page.locator('.codelens-decoration a:visible', { hasText: text }).first();
  const button = (name) => page.getByRole('button', { name }).first();
  const toast = (text) => page.locator('.notification-toast', { hasText: text });
  const cursor = () =>
    window.evaluate(({ vscode }) => {
      const editor = vscode.window.activeTextEditor;
      return `${editor?.document.uri.path.split('/').pop()}:${editor?.selection.active.line + 1}`;
    });
  const tidy = async () => {
    await window.execute('workbench.action.closeAllEditors');
    await window.execute('notifications.clearAll');
  };

  before(async () => {
    // Freeing disk space concerns every worktree of a home.
    const env = { AGENT_CANVAS_HOME: scratchHome() };
    window = await openWindow({
      folder: repository.root,
      env,
      settings: { 'git.enabled': false, 'files.autoSave': 'off' },
    });
    page = window.page;
    await window.execute('workbench.view.scm');
  });
  beforeEach(tidy);

  let work;

  it('lists every kind of change with its size, in Source Control and the multi-file diff', async () => {
    work = await start(
      'Tidy the sources',
      'worktree',
      { write: 'src/app.txt', text: source({ 3: 'first();', 12: 'second();', 21: 'third();' }) },
      { run: 'rm src/old.txt; mv ação.md notas.md; echo >>icon.png; echo "Made by a command." >src/new.txt' },
    );
    await row(/\+4 −4\s+Tidy the sources/).waitFor();
    for (const name of ['app.txt', 'old.txt', 'new.txt', 'notas.md', 'icon.png']) await row(name).waitFor();
    await tidy();
    await window.execute('agentCanvas.review', work.id);
    await page.locator('.tab', { hasText: 'Review: Tidy the sources' }).waitFor();
    await lens('Keep Name').waitFor();
    await row('icon.png').click();
    await page.locator('.tab', { hasText: 'icon.png (Tidy the sources)' }).waitFor();
    await until(
      async () =>
        (await Promise.all(page.frames().map((frame) => frame.locator('body.ready img').count()))).filter(Boolean)
          .length === 2,
      'both images',
    );
  });

  it('rejects and keeps by mouse and by key, moves on, and undoes a reject', async () => {
    await row('app.txt').click();
    await lens('Reject').click();
    await until(() => work.files.read('src/app.txt') === source({ 12: 'second();', 21: 'third();' }));
    await until(async () => (await cursor()) === 'app.txt:12', 'the next hunk');
    await window.execute('workbench.action.focusActiveEditorGroup');
    await page.keyboard.press('Control+Alt+y');
    await until(async () => (await cursor()) === 'app.txt:21', 'the last hunk');
    await page.keyboard.press('Control+Alt+n');
    await until(async () => (await cursor()) === 'new.txt:1', 'the next file');
    assert.equal(work.files.read('src/app.txt'), source({ 12: 'second();' }));
    await page.locator('.statusbar-item', { hasText: 'Undo Reject' }).click();
    await row('app.txt').waitFor();
    assert.equal(work.files.read('src/app.txt'), source({ 12: 'second();', 21: 'third();' }));
  });

  it('gathers comments into one message, which outlast a reload and carry what was rejected', async () => {
    for (const [file, text] of [
      ['app.txt', 'Why third?'],
      ['new.txt', 'Drop this file.'],
    ]) {
      await row(file).click();
      await until(async () => (await cursor()).startsWith(file));
      await page.locator('.editor.modified .comment-range-glyph').first().waitFor({ state: 'attached' });
      await window.execute('workbench.action.focusActiveEditorGroup');
      await window.execute('workbench.action.addComment');
      await page.locator('.review-widget .monaco-editor.focused').waitFor();
      await page.keyboard.insertText(text);
      await button('Add Comment').click();
      await page.locator('.review-widget .comment-body', { hasText: text }).waitFor();
    }
    await window.reload();
    await page.locator('.statusbar-item', { hasText: 'Send 2 Comments' }).click();
    const prompt = await until(() => agent.prompts.find((text) => text.includes('Why third?')));
    assert.match(
      prompt,
      /src\/app.txt:21\n> third\(\);\n\nWhy third\?\n\nsrc\/new.txt:1\n> Made by a command.\n\nDrop this file\./,
    );
    assert.match(prompt, /rejected your change at line 3 of "src\/app.txt"/);
    await settled(work.id);
  });

  it('moves through the multi-file diff as files are settled', async () => {
    await window.execute('agentCanvas.review', work.id);
    await lens('Keep File').click();
    await page.locator('.tab', { hasText: /Review: Tidy the sources \(4 files\)/ }).waitFor();
    await until(async () => (await page.locator('.tab').count()) === 1, 'one tab');
    await page.locator('.editor-actions').getByRole('button', { name: 'Keep All Changes' }).click();
    await toast('Everything is reviewed').waitFor();
    await row('Kept, not landed').waitFor();
  });

  it('opens a conflict in the merge editor, with both sides in the file', async () => {
    repository.write({ 'src/app.txt': source({ 12: 'mine();' }) });
    begin('land', work.id);
    await page.locator('.quick-input-list', { hasText: 'As a Pull Request' }).waitFor();
    await window.pick('As Uncommitted Changes');
    await button('Resolve in Merge Editor').click();
    await page.locator('.merge-editor', { hasText: 'Your Folder' }).getByText('second();').first().waitFor();
    assert.match(repository.read('src/app.txt'), /<<<<<<< folder\nmine\(\);\n=======\nsecond\(\);\n>>>>>>> agent/);
    assert.deepEqual([repository.has('notas.md'), repository.has('src/old.txt')], [true, false]);
    await window.execute('workbench.action.revertAndCloseActiveEditor');
    repository.commit({ 'src/app.txt': source() });
  });

  it("marks the gutter in the user's folder, spares an unsaved editor, and rewinds", async () => {
    const { id } = await start('Edit in place', 'folder', { write: 'src/app.txt', text: source({ 5: 'edited();' }) });
    await window.evaluate(async ({ vscode }, file) => {
      await vscode.window.showTextDocument(vscode.Uri.file(file));
    }, repository.path('src/app.txt'));
    // The mark moves when the lenses and the gutter for comments appear.
    const mark = page.locator('.dirty-diff-glyph').first();
    const reject = page.locator('.peekview-widget [aria-label^="Reject Change"]');
    await until(async () => {
      if (!(await page.locator('.peekview-widget').isVisible()))
        await mark.click({ force: true, position: { x: 1, y: 8 } });
      return reject.click({ timeout: 3000 }).then(() => true);
    }, 'the peek');
    await until(() => repository.read('src/app.txt') === source());
    await window.execute('agentCanvas.undoReject', id);

    await page.locator('.view-line', { hasText: 'edited' }).first().click();
    await page.keyboard.type('typing');
    await page.locator('.tab.dirty').waitFor();
    await window.execute('agentCanvas.rejectAll', id);
    await toast('has unsaved changes').waitFor();
    assert.equal(repository.read('src/app.txt'), source({ 5: 'edited();' }));
    await window.execute('workbench.action.files.revert');

    begin('rewind', id, 1);
    await window.pick('Files Only');
    await until(() => repository.read('src/app.txt') === source());
    await toast('Rewound').getByRole('button', { name: 'Undo' }).click();
    await until(() => repository.read('src/app.txt') === source({ 5: 'edited();' }));

    begin('land', id, 'commit');
    await page.getByText('Commit Message').waitFor();
    await window.enter('Edit line five');
    await toast('as commit').waitFor();
    assert.deepEqual(
      [repository.git('log', '-1', '--format=%s'), repository.git('status', '--short')],
      ['Edit line five', ''],
    );
  });

  it("shows writes as they happen, leaves out the user's typing, and sends new problems back", async () => {
    const steps = [{ write: 'settings.json', text: '{ "broken": }\n' }, { hold: 'typing' }];
    const started = start('Break the settings', 'folder', ...steps);
    await row('settings.json').waitFor();
    await window.evaluate(async ({ vscode }, file) => {
      const editor = await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
      await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'Typed by me.\n'));
      await editor.document.save();
    }, repository.path('notas.md'));
    const changed = () =>
      window.evaluate(async ({ api }) =>
        (await (await api.list()).find(({ status }) => status === 'working').changes()).map(({ path }) => path).join(),
      );
    await until(async () => (await changed()) === 'settings.json');
    agent.release('typing');
    const { id } = await started;
    await row('settings.json').click();
    await page.locator('.statusbar-item', { hasText: 'Send 1 New Problem' }).click();
    await until(() => agent.prompts.some((text) => /settings.json:1:13 error.*: Value expected/.test(text)));
    await settled(id);
    await window.execute('agentCanvas.rejectAll', id);
    assert.equal(repository.git('status', '--short'), ' M notas.md');
  });

  it('lists the files in the chat as they are written, the latest first, and opens one', async () => {
    const steps = [
      { write: 'a-first.txt', text: 'First\n' },
      { hold: 'listing' },
      { write: 'src/second.txt', text: 'Second\nfile\n' },
      { hold: 'looking' },
    ];
    const started = start('List as you go', 'worktree', ...steps);
    const working = () =>
      window.evaluate(async ({ api }) => (await api.list()).find(({ status }) => status === 'working')?.id);
    await window.execute('agentCanvas.open', await until(working));
    const chat = await window.chat();
    const changes = chat.getByRole('region', { name: 'Changed files' });
    await changes.getByRole('button', { name: '1 file' }).press('Enter');
    await changes.getByRole('button', { name: 'a-first.txt' }).waitFor();
    agent.release('listing');
    await changes.getByRole('button', { name: 'second.txt' }).waitFor();
    const rows = await changes.locator('.changed-files > button').allTextContents();
    assert.deepEqual(rows, ['second.txtsrc+2 −0', 'a-first.txt+1 −0']);
    assert.equal(await changes.getByRole('button', { name: 'Land' }).count(), 0);
    agent.release('looking');
    const { id } = await started;
    await changes.getByRole('button', { name: 'Land' }).waitFor();
    await assertAccessible(chat);
    await changes.getByRole('button', { name: 'second.txt' }).click();
    await page.locator('.monaco-diff-editor .view-line', { hasText: 'Second' }).first().waitFor();
    await window.screenshot('changed-files');

    await window.execute('agentCanvas.rejectAll', id);
    await changes.waitFor({ state: 'hidden' });
    await tidy();
  });

  it('compares two conversations, browses commits, pushes, and frees what has been pushed', async () => {
    const remote = new Repository(scratchFolder());
    remote.git('init', '--bare');
    repository.git('remote', 'add', 'origin', remote.root);
    const [left, right] = await Promise.all([
      start('Take the left', 'worktree', { run: 'echo left >way; git add way; git commit -qm "Go left"' }),
      start('Take the right', 'worktree', { write: 'way', text: 'right\n' }),
    ]);
    await window.execute('agentCanvas.compare', left.id, right.id);
    for (const side of ['left', 'right'])
      await page.locator('.multiDiffEditor .view-line', { hasText: side }).first().waitFor();
    await tidy();
    begin('browseCommits', left.id);
    await window.pick('Go left');
    await page.locator('.multiDiffEditor .view-line', { hasText: 'left' }).first().waitFor();

    begin('land', right.id, 'pullRequest');
    await page.getByText('Commit Message').waitFor();
    await window.enter('Go right');
    await toast('Pushed agent-canvas/take-the-right').waitFor();
    assert.match(remote.git('log', '--all', '--format=%s'), /^Go right/);

    begin('showDiskUse');
    await page
      .locator('.quick-input-list .monaco-list-row', { hasText: 'Take the left' })
      .getByText('has not landed')
      .waitFor();
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await toast('Freed').waitFor();
    assert.deepEqual([left.files.has('way'), right.files.has('way')], [true, false]);
  });

  it('shows one turn, and hands a conflict back to the agent', async () => {
    const { id, files } = await start('Choose a side', 'worktree', { write: 'side', text: 'theirs\n' });
    await window.execute('agentCanvas.review', id, { turn: 1 });
    await page.locator('.tab', { hasText: 'Turn 1: Choose a side' }).waitFor();
    await lens('Keep New File').waitFor();
    repository.write({ side: 'mine\n' });
    begin('land', id, 'changes');
    await button('Ask the Agent').click();
    await until(() => agent.prompts.some((text) => text.includes('conflict with yours in "side"')));
    assert.deepEqual(
      [repository.read('side'), files.read('side')],
      ['mine\n', '<<<<<<< folder\nmine\n=======\ntheirs\n>>>>>>> agent\n'],
    );
    await settled(id);
  });

  it('shows a set-up script, and runs it in a terminal once it is allowed', async () => {
    begin('branch', work.id, 1);
    await page.getByText('The first message of the new branch').waitFor();
    await window.enter('Try again');
    await page.getByRole('dialog').getByText('echo "Dependencies are installed"').waitFor();
    await button('Run Script').click();
    await until(async () => {
      await window.execute('workbench.action.terminal.selectAll');
      await window.execute('workbench.action.terminal.copySelection');
      return /installed\s+The script ended with exit code 0/.test(
        await page.evaluate(() => navigator.clipboard.readText()),
      );
    }, 'the output');
    await settled(await until(() => window.evaluate(async ({ api }) => (await api.search('Try again'))[0]?.id)));
  });
});
