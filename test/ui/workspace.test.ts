import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { AcpAgent } from '../support/acp-agent';
import { createRepository, Repository } from '../support/repository';
import { scratchFolder } from '../support/scratch';
import { until } from '../support/until';
import { openWindow } from '../support/workbench';

describe('A workspace of two folders', () => {
  const agent = new AcpAgent();
  const [first, second, remote] = [createRepository(), createRepository(), new Repository(scratchFolder('remote'))];
  let window, id, files;

  const begin = (command, ...args) => void window.execute(`agentCanvas.${command}`, id, ...args).catch(() => {});

  before(async () => {
    remote.git('init', '--bare');
    second.git('remote', 'add', 'origin', remote.root);
    const folder = join(scratchFolder(), 'two.code-workspace');
    writeFileSync(folder, JSON.stringify({ folders: [first, second].map(({ root }) => ({ path: root })) }));
    window = await openWindow({ folder, settings: { 'agentCanvas.defaultPlace': 'worktree' } });
    // code-server at times opens a workspace file for the first time without its folders.
    const hasFolders = () => window.evaluate(({ vscode }) => vscode.workspace.workspaceFolders?.length === 2);
    await until(async () => (await hasFolders()) || window.reload(), 'both folders');
    await window.execute('agentCanvas.addAgent', { name: 'Either', command: agent.command });
  });

  it('starts a task in the folder that its chip names', async () => {
    const chat = await window.chat();
    await chat.getByRole('button', { name: basename(first.root) }).click();
    await chat.getByRole('option', { name: basename(second.root) }).click();
    await chat.getByRole('button', { name: /^Agent/ }).click();
    await chat.getByRole('option', { name: 'Either' }).click();
    const message = chat.getByRole('textbox', { name: 'Message', exact: true });
    await message.fill(agent.prompt('Add a note', { write: 'note.txt', text: 'Noted\n' }, { say: 'It is noted.' }));
    await message.press('Enter');
    await chat.getByText('It is noted.').first().waitFor();
    let directory;
    [id, directory] = await window.evaluate(async ({ api }) => {
      const [conversation] = await api.search('noted');
      await conversation.settled();
      return [conversation.id, conversation.directory];
    });
    files = new Repository(directory);
    assert.ok(second.git('worktree', 'list').includes(directory));
  });

  it('updates, commits, pushes and pulls its branch', async () => {
    second.commit({ 'later.txt': 'Later\n' });
    await window.execute('agentCanvas.updateFromBase', id);
    assert.equal(files.read('later.txt'), 'Later\n');
    begin('commit');
    await window.enter('Add the note');
    await until(() => files.git('log', '-1', '--format=%s') === 'Add the note', 'the commit');
    await window.execute('agentCanvas.push', id);
    assert.equal(remote.git('show', `${files.git('branch', '--show-current')}:note.txt`), 'Noted');

    const other = new Repository(scratchFolder('other'));
    other.git('clone', '--branch', files.git('branch', '--show-current'), remote.root, '.');
    other.commit({ 'theirs.txt': 'Theirs\n' });
    other.git('push');
    await window.execute('agentCanvas.pull', id);
    assert.equal(files.read('theirs.txt'), 'Theirs\n');
  });

  it('opens its worktree in a new window', async () => {
    const opening = window.page.context().waitForEvent('page');
    await window.execute('agentCanvas.openInNewWindow', id);
    const page = await opening;
    await page.waitForURL(({ searchParams }) => searchParams.get('folder') === files.root, { waitUntil: 'commit' });
    await page.close();
  });

  it('takes a landing back', async () => {
    begin('land');
    await window.pick(/As Uncommitted Changes/);
    await until(() => second.has('note.txt'), 'the landing');
    await window.execute('agentCanvas.undoLand', id);
    assert.equal(second.has('note.txt'), false);
  });

  it('exports it', async () => {
    begin('export');
    await window.pick('HTML');
    await window.page.locator('.quick-input-list', { hasText: 'README.md' }).waitFor();
    await window.page.keyboard.press('Enter');
    const saved = () => readdirSync(first.root).find((name) => name.endsWith('.html'));
    await until(() => saved() && first.read(saved()).includes('It is noted.'), 'the file');
    assert.match(first.read(saved()), /\d{4}-\d\d-\d\d \d\d:\d\d/);
  });

  it('starts a task in a new empty folder', async () => {
    await window.execute('agentCanvas.newConversation');
    const chat = await window.chat();
    await chat.getByRole('button', { name: /^Folder/ }).click();
    await chat.getByRole('option', { name: 'New empty folder' }).click();
    await chat.getByRole('button', { name: /^Folder: task-/ }).waitFor();
    const message = chat.getByRole('textbox', { name: 'Message', exact: true });
    await message.fill(agent.prompt('Sketch', { write: 'sketch.txt', text: 'Drawn' }, { say: 'It is sketched.' }));
    await message.press('Enter');
    await chat.getByText('It is sketched.').first().waitFor();
    const directory = await window.evaluate(async ({ api }) => (await api.search('sketched'))[0].directory);
    assert.deepEqual(readdirSync(directory), ['sketch.txt']);
  });
});
