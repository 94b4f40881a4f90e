import assert from 'node:assert/strict';
import { chmodSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Checkouts } from '../../../extension/checkouts/checkouts';
import { LocalShell } from '../../../extension/common/local-shell';
import { createRepository, Repository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';
import { checkOut, contentsOf, newShell, numbered, ObedientShell, pathsOf, run, turn } from './fixture';

describe('Reviewing a checkout', () => {
  it('shows one written file ahead of a scan, by the rules of a scan', async () => {
    const repository = createRepository({ a: 'one\n', gone: 'g\n', '.gitignore': '*.log\n' });
    const checkout = await checkOut(repository);
    await checkout.beginTurn('1');
    await checkout.changes();
    repository.write({ a: 'two\n', 'new [x]/ação*': 'n\n', 'new [x]/ação!': 'other\n', 'out.log': 'l\n' });
    rmSync(repository.path('gone'));
    const seen = [];
    checkout.ledger.glanced.event(() => {
      const [{ path, added, removed }] = checkout.ledger.listed;
      seen.push([path, added, removed]);
    });
    for (const file of ['out.log', '../outside', 'gone', repository.path('new [x]/ação*'), 'a'])
      await checkout.noticeWrite(file);
    assert.deepEqual(seen, [
      ['new [x]/ação*', 1, 0],
      ['a', 1, 1],
    ]);
    assert.deepEqual(await pathsOf(checkout), ['a', 'gone', 'new [x]/ação!', 'new [x]/ação*']);
  });

  it('lists what a shell command did, of every kind', async () => {
    const repository = createRepository({ 'a.txt': 'a\n', 'ação 日本.txt': numbered(9), gone: 'x\n', tool: 't\n' });
    const checkout = await checkOut(repository);
    const before = contentsOf(repository.root);
    await turn(
      checkout,
      '1',
      `echo b >>a.txt; mv ação* 'novo é.txt'; rm gone; chmod +x tool; ln -s a.txt link; printf 'a\\0b' >bin`,
    );
    const changes = await checkout.changes();
    assert.deepEqual(
      changes.map(({ path, renamedFrom, binary, hunks }) => [
        path,
        renamedFrom,
        binary,
        hunks.map(({ kind }) => kind).join(),
      ]),
      [
        ['a.txt', undefined, false, 'lines'],
        ['bin', undefined, true, 'file'],
        ['gone', undefined, false, 'file'],
        ['link', undefined, false, 'file'],
        ['novo é.txt', 'ação 日本.txt', false, 'name'],
        ['tool', undefined, false, 'mode'],
      ],
    );
    assert.deepEqual(await checkout.turnStat('1'), { files: 6, added: 2, removed: 1 });
    for (const { path } of changes) await checkout.reject(path.normalize('NFD'));
    assert.deepEqual(contentsOf(repository.root), before);
  });

  it("leaves the user's edits out, whether made before, between or, if seen, during turns", async () => {
    const repository = createRepository({ a: numbered(20) });
    repository.write({ a: numbered(20, { 1: 'before' }), draft: 'mine\n' });
    const checkout = await checkOut(repository);
    await turn(checkout, '1', { a: numbered(20, { 1: 'before', 5: 'agent' }) });
    repository.write({ a: numbered(20, { 1: 'before', 5: 'agent', 10: 'between' }), other: 'mine\n' });
    assert.deepEqual(await checkout.pending(), { files: 1, added: 1, removed: 1 });

    assert.match((await checkout.beginTurn('2'))!, /user changed "a", "other"/);
    const typedInto = Buffer.from(repository.read('a'));
    repository.write({ a: numbered(20, { 1: 'before', 5: 'agent', 10: 'between', 15: 'during' }), made: 'agent\n' });
    await checkout.creditUser('a', typedInto, Buffer.from(repository.read('a')));
    await checkout.endTurn();
    assert.deepEqual(await checkout.turnStat('2'), { files: 1, added: 1, removed: 0 });

    await checkout.rejectSome({});
    assert.equal(repository.read('a'), numbered(20, { 1: 'before', 10: 'between', 15: 'during' }));
    assert.deepEqual(Object.keys(contentsOf(repository.root)), ['/a', '/draft', '/other']);
  });

  it("says when the user's edit touches the agent's, and still separates the others", async () => {
    const repository = createRepository({ a: numbered(20) });
    const checkout = await checkOut(repository);
    await turn(checkout, '1', { a: numbered(20, { 5: 'agent' }), new: 'agent\n' });
    repository.write({ a: numbered(20, { 5: 'both', 15: 'mine' }), new: 'both\n' });
    const changes = await checkout.changes();
    assert.deepEqual(
      changes.map(({ path, alsoEdited, hunks }) => [path, alsoEdited, hunks.length]),
      [
        ['a', true, 1],
        ['new', true, 1],
      ],
    );
  });

  it('rejects one hunk of a CRLF file under autocrlf, tells the agent once, and can take that back', async () => {
    const repository = createRepository({ a: numbered(20) });
    repository.git('config', 'core.autocrlf', 'true');
    repository.write({ a: numbered(20, {}, '\r\n') });
    const checkout = await checkOut(repository);
    const edited = numbered(20, { 2: 'one\r\nmore', 18: 'two' }, '\r\n');
    await turn(checkout, '1', { a: edited });
    const [first, second, ...rest] = (await checkout.changes())[0]!.hunks;
    assert.deepEqual(rest, []);
    await checkout.reject('a', first!.id);
    assert.equal(repository.read('a'), numbered(20, { 18: 'two' }, '\r\n'));
    assert.deepEqual(
      (await checkout.changes())[0]!.hunks.map(({ id }) => id),
      [second!.id],
    );
    assert.match((await turn(checkout, '2', ':'))!, /rejected your change at line 2 of "a"/);
    assert.equal(await turn(checkout, '3', ':'), undefined);
    await checkout.undoReject();
    assert.equal(repository.read('a'), edited);
    assert.equal((await checkout.changes())[0]!.hunks.length, 2);
    assert.match((await checkout.beginTurn('4'))!, /took back/);
  });

  it('treats a send that is tried again as if the first had not happened', async () => {
    const repository = createRepository();
    const checkout = await checkOut(repository);
    await turn(checkout, '1', { a: 'a\n' });
    await checkout.reject('a');
    await checkout.beginTurn('2');
    repository.write({ mine: 'm\n' });
    assert.match((await turn(checkout, '2', { b: 'b\n' }))!, /rejected your changes to "a"[^]*changed "mine"/);
    assert.deepEqual(await pathsOf(checkout), ['b']);
  });

  it('refuses an unknown path, a stale hunk and an unsaved editor, and changes nothing', async () => {
    const repository = createRepository({ a: numbered(9), b: 'b\n' });
    const checkout = await checkOut(repository, { editor: { unsaved: () => ['b'] } });
    await turn(checkout, '1', { a: numbered(9, { 3: 'first' }), b: 'c\n' });
    const stale = (await checkout.changes())[0]!.hunks[0]!.id;
    await turn(checkout, '2', { a: numbered(9, { 3: 'second' }) });
    const before = contentsOf(repository.root);
    await assert.rejects(checkout.reject('a', stale), { code: 'stale-hunk' });
    await assert.rejects(checkout.reject('../a'), { code: 'no-change' });
    await assert.rejects(checkout.rejectSome({}), { code: 'unsaved' });
    await assert.rejects(checkout.rewind('1'), { code: 'unsaved' });
    await assert.rejects(checkout.rewind('7'), { code: 'no-checkpoint' });
    await assert.rejects(checkout.undoRewind(), { code: 'nothing-to-undo' });
    assert.deepEqual(contentsOf(repository.root), before);
  });

  it('keeps private files private, even one that the agent deleted', async () => {
    const repository = createRepository({ key: 'k\n', other: 'o\n' });
    for (const file of ['key', 'other']) chmodSync(repository.path(file), 0o600);
    const checkout = await checkOut(repository);
    await turn(checkout, '1', 'rm key; echo more >>other');
    await checkout.rejectSome({});
    assert.deepEqual(contentsOf(repository.root), { '/key': '600 k\n', '/other': '600 o\n' });
  });

  it('names a file that it cannot read, and lists the rest', async () => {
    const checkout = await checkOut(createRepository(), { shell: new ObedientShell(scratchFolder('home')) });
    await turn(checkout, '1', 'echo a >locked; chmod 000 locked; echo b >open');
    assert.deepEqual(await pathsOf(checkout), ['open']);
    assert.deepEqual((await checkout.ledger.view()).unread, ['locked']);
  });

  it('follows ignore rules as they change, and never takes an ignored file for a new one', async () => {
    const repository = createRepository({ '.gitignore': '.env\n*.log\ndist\n' });
    repository.write({ '.env': 'mine\n', 'logs/a.log': 'a\n', 'dist/tracked': 'old\n' });
    repository.git('add', '--force', 'dist/tracked');
    const checkout = await checkOut(repository);
    await turn(checkout, '1', 'rm -r dist; mkdir deps; touch deps/a; echo x >logs/read.me');
    await turn(
      checkout,
      '2',
      'mkdir dist; echo new >dist/tracked; touch dist/junk; printf "deps\\ndist\\n" >.gitignore',
    );
    assert.deepEqual(await pathsOf(checkout), ['.gitignore', 'dist/tracked', 'logs/read.me']);
    await checkout.rejectSome({});
    assert.deepEqual([repository.read('.env'), repository.read('dist/tracked')], ['mine\n', 'old\n']);
  });

  it('works in a plain folder, below a root, through a link, and before the first commit', async () => {
    const plain = new Repository(scratchFolder());
    const inPlain = await checkOut(plain, { place: 'worktree' });
    await turn(inPlain, '1', { a: 'a\n' });
    assert.deepEqual([inPlain.place, await pathsOf(inPlain), plain.has('.git')], ['folder', ['a'], false]);

    plain.git('init');
    plain.write({ 'packages/é b/c': 'c\n' });
    const link = join(scratchFolder(), 'link');
    symlinkSync(plain.root, link);
    const below = await checkOut(plain, { place: 'worktree', folder: join(link, 'packages/é b') });
    await turn(below, '1', 'echo d >>c');
    assert.deepEqual([await pathsOf(below), below.ledger.record.source], [['packages/é b/c'], link]);
    await below.land();
    assert.equal(plain.read('packages/é b/c'), 'c\nd\n');
    await assert.rejects(checkOut(plain, { folder: plain.path('none') }), { code: 'no-folder' });
    await assert.rejects(checkOut(plain, { id: '../up' }), { code: 'bad-checkout' });
  });

  it('leaves its own files out of a folder that holds them', async () => {
    const plain = new Repository(scratchFolder());
    const checkout = await checkOut(plain, { shell: new LocalShell(plain.path('.agent canvas')) });
    await turn(checkout, '1', { a: 'a\n' });
    assert.deepEqual(await pathsOf(checkout), ['a']);
  });

  it('tells apart two conversations that take turns in one folder', async () => {
    const [repository, shell] = [createRepository({ a: numbered(20) }), newShell()];
    const [one, two] = await Promise.all([checkOut(repository, { shell }), checkOut(repository, { shell })]);
    await turn(one, '1', "sed -i.bak 's/^line 3$/one/' a; rm a.bak");
    await turn(two, '1', "sed -i.bak 's/^line 13$/two/' a; rm a.bak; touch b");
    assert.deepEqual([await pathsOf(one), await pathsOf(two)], [['a'], ['a', 'b']]);
    await one.rewind('1');
    assert.deepEqual([repository.read('a'), repository.has('b')], [numbered(20, { 13: 'two' }), true]);
  });

  it('is shared by several windows, which may end a turn late, twice or at once', async () => {
    const repository = createRepository({ a: numbered(30) });
    const first = await checkOut(repository);
    const second = await new Checkouts().open(first.shell, first.id);
    await first.beginTurn('1');
    repository.write({ a: numbered(30, { 5: 'x' }) });
    await first.beginTurn('2');
    await second.endTurn('1');
    repository.write({ a: numbered(30, { 5: 'x', 15: 'y', 25: 'z' }) });
    await Promise.all([first.endTurn(), second.endTurn(), second.changes(), first.changes()]);
    repository.write({ mine: 'm\n' });
    await second.endTurn();
    const [{ hunks }, ...others] = await second.changes();
    assert.deepEqual([hunks.length, others, await first.turnStat('2')], [3, [], { files: 1, added: 2, removed: 2 }]);
    await Promise.all([first.reject('a', hunks[0].id), second.reject('a', hunks[2].id)]);
    assert.equal(repository.read('a'), numbered(30, { 15: 'y' }));
  });

  it('reports writes while watched, with no editor', async () => {
    const repository = createRepository();
    const checkout = await checkOut(repository);
    await checkout.beginTurn('1');
    let reports = 0;
    checkout.onDidChange(() => reports++);
    const watching = checkout.watch();
    repository.write({ a: 'a\n' });
    await until(() => reports > 0, 'a report').finally(() => watching.dispose());
    assert.deepEqual(await pathsOf(checkout), ['a']);
  });

  it('names git that is too old, and the version that is needed', async () => {
    const programs = scratchFolder();
    writeFileSync(join(programs, 'git'), '#!/bin/sh\nprintf "git version 2.34.1\\n"\n', { mode: 0o755 });
    const shell = newShell();
    const old = Object.assign(Object.create(shell), {
      run: ([, ...args], options) => shell.run([join(programs, 'git'), ...args], options),
    });
    await assert.rejects(checkOut(createRepository(), { shell: old }), /2\.34\.1 is too old.*2\.38/);
  });
});

describe('Rewinding a checkout', () => {
  it('is exact both ways, touches no other file, and leaves commits alone', async () => {
    const repository = createRepository({ a: 'a\n', b: 'b\n' });
    const checkout = await checkOut(repository);
    await turn(checkout, '1', 'echo 1 >a; git commit -qam One');
    await turn(checkout, '2', 'echo 2 >a');
    const [head, { mtimeMs }] = [repository.git('rev-parse', 'HEAD'), statSync(repository.path('b'))];
    const seen = [];
    for (const act of [
      () => checkout.rewind('2'),
      () => checkout.rewind('1'),
      () => checkout.undoRewind(),
      () => checkout.undoRewind(),
    ]) {
      await act();
      seen.push([repository.read('a'), (await checkout.pending()).files]);
    }
    assert.deepEqual(seen, [
      ['1\n', 1],
      ['a\n', 0],
      ['1\n', 1],
      ['2\n', 1],
    ]);
    assert.deepEqual([repository.git('rev-parse', 'HEAD'), statSync(repository.path('b')).mtimeMs], [head, mtimeMs]);
    await checkout.rewind('2', { remembers: true });
    assert.match((await checkout.beginTurn('3'))!, /put these files back.*"a"/);
  });

  for (const place of ['folder', 'worktree']) {
    it(`spares ignored files, and saves one that is in the way (${place})`, async () => {
      const checkout = await checkOut(createRepository({ out: 'tracked\n', '.gitignore': '\n' }), { place });
      const files = new Repository(checkout.root);
      await turn(checkout, '1', 'git rm -q out; printf "data/\\nout\\n" >.gitignore');
      await checkout.keep({});
      await turn(checkout, '2', 'mkdir data out; echo x >data/x; echo built >out/file');
      const before = contentsOf(files.root);
      await checkout.rewind('1');
      assert.deepEqual([files.read('data/x'), files.read('out'), await pathsOf(checkout)], ['x\n', 'tracked\n', []]);
      await checkout.undoRewind();
      assert.deepEqual(contentsOf(files.root), before);
    });
  }

  it('covers submodules and nested repositories, and runs or changes nothing of any repository', async () => {
    const repository = createRepository();
    const alarm = join(scratchFolder(), 'ran');
    repository.git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      createRepository({ s: 's\n' }).root,
      'module',
    );
    repository.commit();
    run(
      repository.root,
      `echo x >>README.md; git stash -q; echo staged >staged; git add staged
      git init -q nested; cd nested; echo n >n; git init -q deeper; echo d >deeper/d; echo '* filter=f' >.gitattributes
      git config core.fsmonitor 'touch ${alarm}'; git config filter.f.clean 'touch ${alarm}'`,
    );
    const [before, gitFolder] = [contentsOf(repository.root), contentsOf(repository.path('.git'))];
    const checkout = await checkOut(repository);
    await turn(checkout, '1', 'echo 1 >>module/s; echo 1 >>nested/n; rm nested/deeper/d');
    assert.deepEqual(await pathsOf(checkout), ['module/s', 'nested/deeper/d', 'nested/n']);
    await checkout.rewind('1');
    assert.deepEqual([contentsOf(repository.root), contentsOf(repository.path('.git'))], [before, gitFolder]);
    assert.throws(() => statSync(alarm), { code: 'ENOENT' });
  });

  it('goes on after a checkpoint was cut short', async () => {
    const repository = createRepository(
      Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`f${at}`, `${at}\n`])),
    );
    const shell = newShell();
    const stop = new AbortController();
    const cutting = Object.assign(Object.create(shell), {
      run: (argv, options) => {
        if (options?.signal) setTimeout(() => stop.abort(), 15);
        return shell.run(argv, options);
      },
    });
    await checkOut(repository, { shell: cutting, work: { signal: stop.signal } }).catch(() => undefined);
    const checkout = await checkOut(repository, { shell });
    await turn(checkout, '1', { f1: 'changed\n' });
    assert.deepEqual([await pathsOf(checkout), repository.git('status', '--short')], [['f1'], ' M f1']);
  });
});
