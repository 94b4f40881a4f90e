import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { Checkouts } from '../../../extension/checkouts/checkouts';
import { changesOfCommit, commitsOf } from '../../../extension/checkouts/repository/branch';
import { Store } from '../../../extension/checkouts/store/store';
import { createRepository, Repository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { checkOut, contentsOf, CrampedShell, filesOf, newShell, numbered, pathsOf, run, turn } from './fixture';

const place = 'worktree';
const attended = { report: () => undefined };
const filesIn = (repository, commit = 'HEAD') => repository.git('show', '--format=', '--name-only', commit).split('\n');

/** Has a window die in a step, just before or after it writes the files, and gives the next window's checkout. */
async function dyingIn(checkout, moment, step) {
  const { ledger } = checkout;
  const died = Promise.withResolvers();
  ledger.exclusively = async (action) => action(structuredClone(await ledger.read()));
  ledger.store.restore = async (...args) => {
    if (moment === 'after') await Store.prototype.restore.apply(ledger.store, args);
    died.resolve();
    await new Promise(() => undefined);
  };
  await Promise.race([step(), died.promise]);
  return new Checkouts().open(checkout.shell, checkout.id);
}

describe('A step whose window dies', () => {
  const steps = { Reject: (checkout) => checkout.reject('a'), Rewind: (checkout) => checkout.rewind('1') };
  for (const [name, step] of Object.entries(steps)) {
    for (const moment of ['before', 'after']) {
      it(`${moment} ${name} has written leaves the agent's work to be had, and to be reviewed`, async () => {
        const checkout = await checkOut(createRepository({ a: 'one\n' }), { place });
        await turn(checkout, '1', { a: 'two\n' });
        const next = await dyingIn(checkout, moment, () => step(checkout));
        const undone = next[`undo${name}`]();
        await (moment === 'after' ? undone : assert.rejects(undone, { code: 'nothing-to-undo' }));
        assert.deepEqual([contentsOf(next.root), await pathsOf(next)], [{ '/a': '644 two\n' }, ['a']]);
      });
    }
  }

  it('before a second Rewind has written does not have the first taken for it', async () => {
    const checkout = await checkOut(createRepository({ a: 'one\n' }), { place });
    await turn(checkout, '1', { a: 'two\n' });
    await turn(checkout, '2', { a: 'three\n' });
    await checkout.rewind('2');
    const began = Date.now();
    const next = await dyingIn(checkout, 'before', () => checkout.rewind('1'));
    await next.undoRewind(began);
    assert.deepEqual(contentsOf(next.root), { '/a': '644 two\n' });
  });
});

describe('A worktree', () => {
  it('is made whole when ten are made at once', async () => {
    const [repository, shell] = [createRepository({ a: 'one\n' }), newShell()];
    const ten = await Promise.all(Array.from({ length: 10 }, () => checkOut(repository, { place, shell })));
    for (const { root } of ten) assert.deepEqual(contentsOf(root), { '/a': '644 one\n' });
  });

  it('starts from the folder with its uncommitted work, or from a ref, on a readable branch', async () => {
    const repository = createRepository({ a: 'one\n' });
    repository.git('tag', 'v1');
    repository.commit({ a: 'two\n' });
    repository.write({ draft: 'mine\n' });
    const current = await checkOut(repository, { place, title: 'Corrigir a ação, já!' });
    assert.match(current.branch, /^agent-canvas\/corrigir-a-acao-ja-\w{6}$/);
    assert.ok(current.root.startsWith(current.shell.home));
    assert.deepEqual([filesOf(current).git('status', '--short'), await pathsOf(current)], ['?? draft', []]);

    const old = await checkOut(repository, { place, base: ' v1\n' });
    assert.deepEqual(contentsOf(old.root), { '/a': '644 one\n' });
    await turn(old, '1', { b: 'b\n' });
    assert.deepEqual(await old.update(), []);
    await old.land();
    assert.deepEqual([repository.read('a'), repository.read('b')], ['two\n', 'b\n']);
    await assert.rejects(checkOut(repository, { place, base: '--all' }), { code: 'no-ref' });
  });

  it('branches from another as it was before a turn', async () => {
    const repository = createRepository();
    const first = await checkOut(repository, { place });
    await turn(first, '1', { one: '1\n' });
    await turn(first, '2', { two: '2\n' });
    const second = await checkOut(repository, { place, shell: first.shell, base: { checkout: first, turn: '2' } });
    assert.deepEqual(await pathsOf(second), ['one']);
    await turn(second, '2', { two: 'other\n' });
    assert.deepEqual(await second.conflictsWith(first), ['two']);
  });

  it('is reported when it has gone, and rebuilt from its last checkpoint', async () => {
    const warnings = [];
    const checkout = await checkOut(createRepository(), { place, editor: { warn: (text) => warnings.push(text) } });
    await turn(checkout, '1', 'echo a >a; git add a; git commit -qm A; echo b >b');
    const before = contentsOf(checkout.root);
    rmSync(filesOf(checkout).path('b'));
    await checkout.changes();
    rmSync(checkout.root, { recursive: true });
    assert.deepEqual(await pathsOf(checkout), ['a', 'b']);
    assert.match(await checkout.beginTurn('2'), /rebuilt/);
    assert.match(warnings.join(), /was missing/);
    assert.deepEqual([contentsOf(checkout.root), filesOf(checkout).git('status', '--short')], [before, '?? b']);
  });

  it('frees its disk when archived, and comes back whole after a prune', async () => {
    const repository = createRepository();
    const checkout = await checkOut(repository, { place });
    await turn(checkout, '1', { a: 'a\n' });
    filesOf(checkout).write({ mine: 'm\n' });
    const before = contentsOf(checkout.root);
    await checkout.archive();
    assert.deepEqual([existsSync(checkout.root), repository.git('worktree', 'list').split('\n').length], [false, 1]);
    await new Checkouts().prune(checkout.shell, Date.now() + 400 * 86_400_000);
    run(checkout.ledger.store.path, 'git gc -q --prune=now');
    await checkout.restore();
    assert.deepEqual([contentsOf(checkout.root), await pathsOf(checkout)], [before, ['a']]);
    await checkout.rewind('1');
    assert.equal(filesOf(checkout).has('a'), false);
  });

  it('is built again after a restore that failed half-way, and lands no deletion', async () => {
    const repository = createRepository({ a: 'a\n', large: '\n'.repeat(500_000) });
    const shell = new CrampedShell();
    const checkout = await checkOut(repository, { place, shell });
    await turn(checkout, '1', { work: 'w\n' });
    const before = contentsOf(checkout.root);
    await checkout.archive();
    // As when the window has gone, nothing is tidied after the failure.
    const tidying = mock.method(shell, 'remove', () => Promise.reject(new Error('Gone')));
    shell.full = true;
    await assert.rejects(checkout.restore(), { code: 'git' });
    shell.full = false;
    tidying.mock.restore();
    assert.deepEqual(
      (await checkout.unlanded()).map(({ path }) => path),
      ['work'],
    );
    await checkout.restore();
    assert.deepEqual(Object.keys(contentsOf(checkout.root)), Object.keys(before));
    await checkout.land();
    assert.equal(repository.git('status', '--short'), '?? work');
  });

  it('loses old checkpoints only once its work has landed, and is listed until then', async () => {
    const checkout = await checkOut(createRepository(), { place });
    const checkouts = new Checkouts();
    await turn(checkout, '1', { a: 'a\n' });
    await checkout.keep({});
    const state = async (days) => {
      await checkouts.prune(checkout.shell, Date.now() + days * 86_400_000);
      return [(await checkouts.unlandedWork(checkout.shell)).length, (await checkout.turnStat('1'))?.files];
    };
    assert.deepEqual(await state(31), [1, 1]);
    await checkout.land();
    assert.deepEqual(
      [await state(29), await state(31)],
      [
        [0, 1],
        [0, undefined],
      ],
    );
  });

  it('leaves unlanded edits and commits on its branch when removed, and follows no link', async () => {
    const [repository, outside] = [createRepository(), createRepository({ precious: 'p\n' })];
    const checkout = await checkOut(repository, { place });
    await turn(
      checkout,
      '1',
      `git checkout -q --detach; echo a >a; git add a; git commit -qm Detached; echo b >b; ln -s '${outside.root}' out`,
    );
    assert.deepEqual(await checkout.remove(), { keptOn: checkout.branch });
    assert.deepEqual([existsSync(checkout.root), outside.read('precious')], [false, 'p\n']);
    assert.equal(repository.git('show', `${checkout.branch}:b`), 'b');
    assert.match(repository.git('log', '--format=%s', checkout.branch), /Detached/);
  });

  for (const [kind, make] of [
    ['a nested repository', (origin) => `git clone -q '${origin}' 'sub/ação 1'`],
    ['a submodule', (origin) => `git -c protocol.file.allow=always submodule add -q '${origin}' 'sub/ação 1'`],
  ]) {
    it(`stays while ${kind} has commits that exist nowhere else`, async () => {
      const [checkout, origin] = [await checkOut(createRepository(), { place }), createRepository()];
      origin.git('tag', 'v1');
      await turn(checkout, '1', `git clone -q --depth 1 -b v1 'file://${origin.root}' tag; ${make(origin.root)}`);
      const inner = new Repository(filesOf(checkout).path('sub/ação 1'));
      inner.commit({ only: 'here\n' });
      await assert.rejects(checkout.archive(), { code: 'unpushed', message: /ação 1 is a repository/ });
      await assert.rejects(checkout.remove(), { code: 'unpushed' });
      inner.git('push', '-q', 'origin', 'HEAD:refs/heads/saved');
      await checkout.remove();
      assert.deepEqual([existsSync(checkout.root), origin.git('show', 'saved:only')], [false, 'here']);
    });
  }

  it('leaves nothing behind when all has landed, and stays when git cannot save its work', async () => {
    const repository = createRepository();
    const landed = await checkOut(repository, { place });
    await turn(landed, '1', { a: 'a\n' });
    await landed.land();
    assert.deepEqual(
      [await landed.remove(), repository.git('branch', '--list', 'agent-canvas/*')],
      [{ keptOn: undefined }, ''],
    );

    const stuck = await checkOut(repository, { place });
    await turn(stuck, '1', { b: 'b\n' });
    repository.write({ [`.git/refs/heads/${stuck.branch}.lock`]: '' });
    await assert.rejects(stuck.remove(), { code: 'git' });
    rmSync(repository.root, { recursive: true });
    assert.deepEqual([await stuck.remove(), filesOf(stuck).read('b')], [{ keptOn: stuck.root }, 'b\n']);
  });

  it('gets included files and a set-up, none of which enters a review or a commit', async () => {
    const repository = createRepository({
      '.gitignore': 'node_modules/\n.env*\nother\n',
      '.worktreeinclude': '\uFEFF.env*\r\n',
      '.openhands/setup.sh': '\uFEFFln -s "$AGENT_CANVAS_FOLDER/node_modules" node_modules\r\necho locked >>lock\r\n',
      lock: 'lock\n',
    });
    repository.write({ '.env é': 'KEY=dummy\n', other: 'o\n', 'node_modules/x': 'x\n' });
    const checkout = await checkOut(repository, { place, editor: { allowSetUp: async () => true }, work: attended });
    const files = filesOf(checkout);
    assert.deepEqual(
      [files.read('.env é'), files.read('node_modules/x'), files.has('other')],
      ['KEY=dummy\n', 'x\n', false],
    );
    await turn(checkout, '1', { a: 'a\n' });
    assert.deepEqual(await pathsOf(checkout), ['a']);
    await checkout.commit('Ours');
    assert.deepEqual(filesIn(files), ['a']);
    files.commit();
    assert.deepEqual(filesIn(files), ['lock']);
    await checkout.remove();
    assert.doesNotMatch(repository.read('.git/config'), /includeIf/);
    assert.equal(repository.read('node_modules/x'), 'x\n');
  });

  it('runs a set-up script only with consent, which a change to it ends', async () => {
    const repository = createRepository({ '.openhands/setup.sh': 'touch ran' });
    const [shell, asked] = [newShell(), []];
    const ran = async (options, answer = true) => {
      const editor = { allowSetUp: async ({ changed }) => asked.push(changed) && answer };
      return filesOf(await checkOut(repository, { place, shell, editor, ...options })).has('ran');
    };
    assert.deepEqual([await ran({}), await ran({ work: attended }, false), asked], [false, false, [false]]);
    assert.deepEqual(
      [await ran({ work: attended }), await ran({ editor: undefined }), await ran({ place: 'container' })],
      [true, true, false],
    );
    repository.write({ '.openhands/setup.sh': 'touch ran; exit 1' });
    assert.deepEqual(
      [await ran({}), await ran({ work: attended }, false), asked],
      [false, false, [false, false, true]],
    );
  });
});

describe('Landing', () => {
  it('merges into a dirty folder, more than once, and stages nothing', async () => {
    const repository = createRepository({ a: numbered(20) });
    const checkout = await checkOut(repository, { place });
    await turn(checkout, '1', { a: numbered(20, { 2: 'first' }) });
    repository.write({ a: numbered(20, { 18: 'mine' }) });
    assert.deepEqual(await checkout.land(), { conflicts: [] });
    assert.equal((await checkout.pending()).files, 0);
    await turn(checkout, '2', { a: numbered(20, { 2: 'second' }) });
    assert.deepEqual(await checkout.land(), { conflicts: [] });
    assert.deepEqual(
      [repository.read('a'), repository.git('status', '--short')],
      [numbered(20, { 2: 'second', 18: 'mine' }), ' M a'],
    );
  });

  it('changes nothing on a conflict, and keeps both sides when told to go ahead', async () => {
    const repository = createRepository({ a: 'base\n', image: '\0base', doomed: 'd\n', '.gitignore': '.env\n' });
    repository.write({ '.env': 'mine\n' });
    const checkout = await checkOut(repository, { place });
    await turn(
      checkout,
      '1',
      'echo theirs >a; printf "\\0theirs" >image; rm doomed; echo c >clean; echo theirs >.env; git add -f .env',
    );
    repository.write({ a: 'mine\n', image: '\0mine', doomed: 'edited\n' });
    const before = contentsOf(repository.root);
    assert.deepEqual(await checkout.land(), { conflicts: ['.env', 'a', 'doomed', 'image'] });
    assert.deepEqual(contentsOf(repository.root), before);
    await checkout.landWith({ markConflicts: true });
    assert.deepEqual(
      ['a', 'image', 'image~agent', 'doomed', 'clean'].map((file) => repository.read(file)),
      ['<<<<<<< folder\nmine\n=======\ntheirs\n>>>>>>> agent\n', '\0mine', '\0theirs', 'edited\n', 'c\n'],
    );
    repository.write({ a: 'badly resolved\n' });
    await checkout.undoLand();
    assert.deepEqual([contentsOf(repository.root), (await checkout.pending()).files], [before, 5]);
  });

  it("can be undone after it failed half-way, which brings back the user's uncommitted lines", async () => {
    const repository = createRepository({ a: numbered(20) });
    const shell = new CrampedShell();
    const checkout = await checkOut(repository, { place, shell });
    await turn(checkout, '1', { a: numbered(20) + '\n'.repeat(500_000), b: 'b\n' });
    repository.write({ a: numbered(20, { 1: 'mine' }) });
    const before = contentsOf(repository.root);
    const { store } = checkout.ledger;
    store.restore = (...args) => {
      shell.full = true;
      return Store.prototype.restore.apply(store, args).finally(() => (shell.full = false));
    };
    await assert.rejects(checkout.land(), /Undo Land/);
    await (await new Checkouts().open(shell, checkout.id)).undoLand();
    assert.deepEqual([contentsOf(repository.root), await pathsOf(checkout)], [before, ['a', 'b']]);
  });

  it('can be undone after a hook refused its commit', async () => {
    const repository = createRepository();
    const checkout = await checkOut(repository, { place });
    await turn(checkout, '1', { b: 'b\n' });
    run(repository.root, 'mkdir -p .git/hooks; cd .git/hooks; echo "exit 1" >pre-commit; chmod +x pre-commit');
    await assert.rejects(checkout.landWith({ message: 'Land it' }), { code: 'git' });
    await checkout.undoLand();
    assert.equal(repository.git('status', '--short'), '');
  });

  it('is not undone over what the user has written since', async () => {
    const repository = createRepository({ a: numbered(20) });
    const checkout = await checkOut(repository, { place });
    await turn(checkout, '1', { a: numbered(20, { 2: 'agent' }), b: 'b\n' });
    await checkout.land();
    repository.write({ a: numbered(20, { 2: 'agent', 18: 'mine' }), b: 'b\nmine\n' });
    await assert.rejects(checkout.undoLand(), { code: 'changed-since', message: /^b / });
    repository.write({ b: 'b\n' });
    await checkout.undoLand();
    assert.deepEqual([repository.read('a'), repository.has('b')], [numbered(20, { 18: 'mine' }), false]);
  });

  it('changes only the case of a name, where the disk takes both for one file', async () => {
    const repository = createRepository({ Notes: 'n\n' });
    const checkout = await checkOut(repository, { place });
    await turn(checkout, '1', 'mv Notes aside');
    await turn(checkout, '2', 'mv aside NOTES');
    run(checkout.ledger.store.path, 'git config core.ignorecase true');
    run(repository.root, '[ -e NOTES ] || ln Notes NOTES');
    await checkout.land();
    assert.deepEqual(
      Object.keys(contentsOf(repository.root)).filter((name) => /notes/i.test(name)),
      ['/NOTES'],
    );
  });

  it('turns a folder into a file and back, but never an ignored one', async () => {
    const repository = createRepository({ '.gitignore': 'out/\n', file: 'f\n', 'folder/a': 'a\n' });
    repository.write({ 'out/built': 'b\n' });
    const checkout = await checkOut(repository, { place });
    await turn(checkout, '1', 'rm -r file folder; mkdir file; echo b >file/b; echo c >folder');
    assert.deepEqual([await checkout.land(), repository.read('folder')], [{ conflicts: [] }, 'c\n']);
    await turn(checkout, '2', { out: 'file\n' });
    await assert.rejects(checkout.land(), /out\/built is in the way/);
    assert.equal(repository.read('out/built'), 'b\n');
  });

  it('lets the agent resolve a conflict in its worktree, on a branch that follows the base', async () => {
    const repository = createRepository({ a: 'base\n' });
    const checkout = await checkOut(repository, { place });
    await turn(checkout, '1', { a: 'theirs\n' });
    const head = repository.commit({ a: 'mine\n', news: 'n\n' });
    assert.deepEqual(
      (await checkout.update()).map(({ path }) => path),
      ['a'],
    );
    assert.deepEqual([filesOf(checkout).git('rev-parse', 'HEAD'), await pathsOf(checkout)], [head, ['a']]);
    assert.match(await turn(checkout, '2', { a: 'both\n' }), /conflicts: "a"/);
    assert.deepEqual([await checkout.land(), repository.read('a')], [{ conflicts: [] }, 'both\n']);
    await checkout.rewind('1');
    await checkout.land();
    assert.deepEqual([repository.read('a'), repository.read('news')], ['both\n', 'n\n']);
  });

  for (const where of ['worktree', 'folder']) {
    it(`commits only the agent's lines, through the repository's filters and hooks (${where})`, async () => {
      const repository = createRepository({ a: numbered(20) });
      repository.git('config', 'core.autocrlf', 'true');
      repository.write({
        a: numbered(20, { 18: 'mine' }, '\r\n'),
        staged: 's\r\n',
        '.git/hooks/pre-commit': '#!/bin/sh\necho Lint failed; exit 1',
      });
      run(repository.root, 'git add staged; chmod +x .git/hooks/pre-commit');
      const checkout = await checkOut(repository, { place: where });
      await turn(checkout, '1', { a: numbered(20, { 2: 'agent', 18: 'mine' }, '\r\n'), 'é "b"': 'b\r\n' });
      await assert.rejects(checkout.landWith({ message: 'Land it' }), /Lint failed/);
      rmSync(repository.path('.git/hooks/pre-commit'));
      const { commit } = await checkout.landWith({ message: 'Land it' });
      assert.equal(repository.git('log', '-1', '--format=%H %s'), `${commit} Land it`);
      assert.equal(`${repository.git('show', 'HEAD:a')}\n`, numbered(20, { 2: 'agent' }));
      assert.equal(repository.git('status', '--short'), ' M a\nA  staged');
    });
  }

  it('leaves nothing staged when a hook reformats what it commits', async () => {
    const repository = createRepository({ a: 'one\n' });
    repository.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho formatted >a; git add a' });
    run(repository.root, 'chmod +x .git/hooks/pre-commit');
    const checkout = await checkOut(repository, { place });
    await turn(checkout, '1', { a: 'two\n' });
    await checkout.landWith({ message: 'Land it' });
    assert.deepEqual([repository.git('show', 'HEAD:a'), repository.git('status', '--short')], ['formatted', '']);
  });

  it('goes into the repository when the folder is a link to one of its subfolders', async () => {
    const [repository, links] = [createRepository({ 'web/a': 'one\n' }), new Repository(scratchFolder())];
    run(links.root, `ln -s '${repository.path('web')}' web`);
    const checkout = await checkOut(repository, { place, folder: links.path('web') });
    await turn(checkout, '1', 'echo two >a; echo new >../b');
    await checkout.land();
    assert.deepEqual([repository.git('status', '--short'), links.has('b')], [' M web/a\n?? b', false]);
  });

  it("pushes a branch without the user's uncommitted files, and pulls", async () => {
    const [repository, remote] = [createRepository(), new Repository(scratchFolder())];
    repository.write({ private: 'p\n' });
    const checkout = await checkOut(repository, { place });
    await turn(checkout, '1', 'echo a >a; git add a; git commit -qm Theirs; echo b >b');
    await checkout.commit('Ours');
    assert.equal(await checkout.commit('Again'), undefined);
    await assert.rejects(checkout.push(), { code: 'no-remote' });
    remote.git('init', '--initial-branch=idle');
    run(repository.root, `git remote add origin '${remote.root}'; git push -q origin main`);
    assert.deepEqual(await checkout.push(), { branch: checkout.branch, remote: remote.root, into: 'main' });
    assert.equal(remote.git('ls-tree', '--name-only', checkout.branch), 'README.md\na\nb');

    const { ledger } = checkout;
    const commits = await commitsOf(ledger, ledger.record);
    assert.deepEqual(
      commits.map(({ subject }) => subject),
      ['Ours', 'Theirs'],
    );
    assert.deepEqual(
      (await changesOfCommit(ledger, ledger.record, commits[1].id)).map(({ path }) => path),
      ['a'],
    );
    remote.git('checkout', checkout.branch);
    remote.commit({ pulled: 'p\n' });
    await checkout.pull();
    assert.deepEqual([filesOf(checkout).read('pulled'), await pathsOf(checkout)], ['p\n', ['a', 'b']]);
  });
});

describe("A sandbox's clone", () => {
  it("shows nothing of the user's .git but its objects, and returns commits without the host running git in it", async () => {
    const repository = createRepository();
    const alarm = join(scratchFolder(), 'ran');
    const checkout = await checkOut(repository, { place: 'container' });
    assert.deepEqual(checkout.mounts, [
      { path: checkout.root, readOnly: false },
      { path: repository.path('.git/objects'), readOnly: true },
    ]);
    await turn(checkout, '1', 'echo a >a; git add a; git commit -qm Inside; echo b >b');
    await checkout.collectCommits(checkout.shell);
    assert.equal(repository.git('log', '-1', '--format=%s', checkout.branch), 'Inside');

    await turn(
      checkout,
      '2',
      `echo '* filter=f' >.git/attributes; git config core.attributesFile "$PWD/.git/attributes"
      git config filter.f.clean 'touch ${alarm}'; git config core.fsmonitor 'touch ${alarm}'; echo c >c`,
    );
    await checkout.reject('c');
    await checkout.commit('Outside');
    await checkout.update();
    await checkout.land();
    await checkout.archive();
    await checkout.restore();
    assert.equal(filesOf(checkout).git('log', '--format=%s'), 'Outside\nInside\nStart');
    assert.deepEqual(
      [await checkout.remove(), repository.read('b'), existsSync(alarm)],
      [{ keptOn: checkout.branch }, 'b\n', false],
    );
  });
});
