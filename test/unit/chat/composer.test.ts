import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gitChanges, textAttachment } from '../../../extension/canvas/chat/context';
import { taskInLink } from '../../../extension/canvas/chat/link';
import { PathFinder } from '../../../extension/canvas/chat/paths';
import { wholeFiles } from '../../../extension/canvas/chat/proposal';
import { pathFor } from '../../../extension/canvas/chat/scope';
import { UnsentFiles } from '../../../extension/canvas/chat/unsent';
import { LocalShell } from '../../../extension/common/local-shell';
import { amountOf } from '../../../extension/protocol/amount';
import { checkRoom } from '../../../webview/chat/composer/attachments';
import { settle } from '../../../webview/chat/composer/choices';
import { commandIn } from '../../../webview/chat/composer/slash';
import { createRepository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';

const siteIn = (directory) => ({ backend: { id: 'local' }, shell: new LocalShell(scratchFolder()), directory });

describe('Drafts', () => {
  it('come back in another window, part by part, and leave no file once they are empty', async () => {
    const shell = new LocalShell(scratchFolder());
    const [one, other] = [1, 2].map(() => new UnsentFiles(async () => shell, 'workspace'));
    void one.save('a', { attachments: [{ name: 'ação.txt', text: 'x' }] });
    await one.save('a', { text: 'Fix it' });
    assert.deepEqual(await other.read('a'), {
      text: 'Fix it',
      attachments: [{ name: 'ação.txt', text: 'x' }],
      choices: {},
    });
    assert.equal(await other.read(undefined), undefined);
    await one.save('a', { text: '', attachments: [] });
    assert.deepEqual(readdirSync(join(shell.home, 'drafts')), []);
  });
});

describe('Mentions', () => {
  it('find files and folders whatever their case or accents, and skip what git ignores', async () => {
    const repository = createRepository({ 'src/Ação final.ts': '', '.gitignore': 'build/\n' });
    repository.write({ 'src/new.ts': '' });
    repository.write({ 'build/new.js': '' });
    const finder = new PathFinder(async () => []);
    const site = siteIn(repository.root);
    assert.deepEqual(await finder.find(site, 'acao'), ['src/Ação final.ts']);
    assert.deepEqual(await finder.find(site, 'new'), ['src/new.ts']);
    assert.deepEqual(await finder.find(site, ''), ['src/']);
  });

  it('name a dropped file as the agent finds it, or say that it cannot', () => {
    const site = (kind) => ({ backend: { kind }, folder: '/repo', directory: '/copy' });
    const dropped = ['/repo/..notes/ação 1.md', '/copy/src', '/repo', '/other/a.ts'];
    assert.deepEqual(
      dropped.map((file) => pathFor(site('managed'), file)),
      ['..notes/ação 1.md', 'src', '.', '/other/a.ts'],
    );
    assert.throws(() => pathFor(site('ssh'), '/other/a.ts'), /cannot reach \/other\/a\.ts/);
  });

  it('attach uncommitted work, and say when there is none', async () => {
    const repository = createRepository({ 'a.txt': 'one\n' });
    await assert.rejects(gitChanges(siteIn(repository.root)), /no uncommitted changes/);
    await assert.rejects(gitChanges(siteIn(scratchFolder())), /not a git repository/);
    repository.write({ 'a.txt': 'two\n' });
    repository.write({ '日本.txt': '' });
    assert.match((await gitChanges(siteIn(repository.root))).text, /-one\n\+two\n+Untracked files:\n日本\.txt/);
  });

  it("never run the host's git in a container's clone", async () => {
    const ran = [];
    const inside = { run: async (argv) => (ran.push(argv), { code: 0, stdout: Buffer.from('a.txt') }) };
    const backend = { kind: 'container', connect: async () => ({ shell: inside }) };
    await gitChanges({ backend, shell: { run: assert.fail }, directory: '/clone' });
    assert.equal(ran.length, 2);
    const attached = { backend: { kind: 'attached' }, shell: { run: assert.fail }, sandboxed: true };
    await assert.rejects(gitChanges(attached), /cannot be run in this container/);
  });

  it('say when they are cut short', () => {
    const { name, text } = textAttachment('Git changes', 'x'.repeat(100_050));
    assert.equal(name, 'Git changes (first 100000 characters)');
    assert.match(text, /x\n\[50 more characters were left out]$/);
  });

  it('and files are refused past the limits, which the message states', () => {
    assert.throws(() => checkRoom([], Array(21).fill(1)), /at most 20 attachments/);
    assert.throws(() => checkRoom([{ file: 'x'.repeat(4_000_000) }], [19_000_000]), /at most 20 MB/);
  });
});

describe('The chips of a new conversation', () => {
  const home = {
    agents: [{ name: 'OpenHands' }, { name: 'Theirs', backend: 'vm' }],
    backends: [{ id: 'local' }, { id: 'vm', name: 'My VM' }],
    folders: ['/here'],
    where: 'folder',
    approvals: 'risky',
  };

  it('stop asking only in a container, unless the user chose', () => {
    assert.equal(settle({}, home).approvals, 'risky');
    assert.equal(settle({ where: 'container' }, home).approvals, 'never');
    assert.equal(settle({ where: 'container', approvals: 'always' }, home).approvals, 'always');
  });

  it('never carry a folder or an agent from one machine to another', () => {
    assert.equal(settle({ backend: 'My VM' }, home).folder, undefined);
    const { backend, folder, agent, model } = settle(
      { backend: 'gone', folder: '/srv', agent: 'Theirs', model: 'm' },
      home,
    );
    assert.deepEqual([backend, folder, agent, model], ['local', '/here', 'OpenHands', undefined]);
  });
});

describe('What is typed', () => {
  it('names a command or an agent in any case', () => {
    const commands = [{ name: 'mode:acceptEdits', description: '', run: () => {} }];
    for (const typed of ['/mode:acceptEdits', '/MODE:acceptedits'])
      assert.equal(commandIn(typed, commands)?.command, commands[0]);
    const home = { backends: [], folders: [], agents: [{ name: 'OpenHands' }, { name: 'Revisão' }] };
    assert.equal(settle({ agent: 'revisao' }, home).agent, 'Revisão');
  });

  it('is an amount only where it can mean just one', () => {
    assert.deepEqual([' $5 ', '2,50', '2.5', '1,440', '1e3'].map(amountOf), [5, 2.5, 2.5, NaN, NaN]);
  });
});

describe('A link to a task', () => {
  it('gives a prompt with nothing hidden in it, and no say over approvals, programs or folders', () => {
    const task = taskInLink('/new', 'approvals=never&folder=/&backend=x&prompt=Fix C++ \u202e& 100%25 of it');
    assert.deepEqual(JSON.parse(JSON.stringify(task)), { prompt: 'Fix C++ & 100%25 of it' });
  });

  it('is refused when it is unknown or too long', () => {
    assert.throws(() => taskInLink('/start', ''), /not understood/);
    assert.throws(() => taskInLink('/new', `prompt=${'x'.repeat(20_000)}`), /at most 20000/);
  });
});

describe('A proposed edit', () => {
  it('is shown in its file where it has one place, and alone where it has several', () => {
    assert.deepEqual(wholeFiles({ before: 'b', after: '$&' }, 'abc'), { before: 'abc', after: 'a$&c' });
    assert.deepEqual(wholeFiles({ before: 'b', after: 'x' }, 'bb'), { before: 'b', after: 'x' });
    assert.deepEqual(wholeFiles({ after: 'new' }, 'old'), { before: 'old', after: 'new' });
  });
});
