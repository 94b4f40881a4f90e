import assert from 'node:assert/strict';
import { linkSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Policy } from '../../../extension/companion/gate/policy';
import { Store } from '../../../extension/companion/gate/store';
import { commandIn } from '../../../extension/conversations/acp/calls';
import { gateFiles } from '../../../extension/protocol/gate';
import { scratchFolder } from '../../support/scratch';

function setUp(approvals, root = scratchFolder()) {
  const store = new Store(scratchFolder());
  store.write(gateFiles.approvals, approvals);
  return { store, root, policy: new Policy(store, root) };
}

const run = (command) => ({ kind: 'execute', title: 'ls', command, paths: [] });
const edit = (...paths) => ({ kind: 'edit', title: 'Edit', paths });

describe("the gate's policy", () => {
  it('lets plainly read-only commands through in risky mode', () => {
    const { policy } = setUp('risky');
    const commands = [
      'ls -la',
      'git status && git diff HEAD~1 --stat',
      'cd src; grep -rn "a|b; c" . | head -5',
      "rg 'price \\$[0-9]+' ação 2>/dev/null",
      'grep "a\\.b" x 2>&1 | sort -u | uniq -c',
      "find . -name '*.ts'",
      'sed -n 1,20p README.md',
      'wc -l *.ts; rg a src/*.ts; rg --glob="*.ts" a; find . -name "*.md"',
      'git branch --show-current\n',
    ];
    assert.deepEqual(
      commands.filter((command) => !policy.allows(run(command), false)),
      [],
    );
  });

  it('asks about every other command in risky mode, whatever its title says', () => {
    const { policy } = setUp('risky');
    const commands = [
      undefined,
      '',
      'rm a',
      'npm test',
      'echo a > b',
      'echo a >/dev/null.txt',
      'cat a | tee b',
      'ls; rm a',
      'ls\nrm a',
      'ls & rm a',
      'echo $(rm a)',
      'echo "`rm a`"',
      'cat <(rm a)',
      "echo 'unclosed",
      'PAGER=x git log',
      './ls',
      'git -c core.pager=x log',
      'git diff --output=a',
      'git branch -D main',
      'git push',
      'find . -delete',
      'find . -e"xec" rm',
      'sed -i s/a/b/ x',
      'sed -n 1p -i x',
      'sort -ro a b',
      'uniq a b',
      'rg --pre ./x a',
      'rg a *',
      'find . -de*',
      "sed -n 1p ''?i",
      "echo 'a’; rm a; ‘b'",
      'constructor',
    ];
    assert.deepEqual(
      commands.filter((command) => policy.allows(run(command), false)),
      [],
    );
  });

  it('reads a command in each of the shapes that agents give it', () => {
    const shapes = [{ cmd: 'rm a' }, { command: ['/bin/bash', '-lc', 'rm a'] }, { command: 'rm', args: ['a'] }];
    assert.deepEqual(shapes.map(commandIn), ['rm a', 'rm a', 'rm a']);
    assert.equal(commandIn({ command: ['rm', "it's here"] }), `rm 'it'\\''s here'`);
  });

  it('lets an edit through only if it stays in the checkout and configures no tool', () => {
    const { policy, root } = setUp('risky');
    const outside = scratchFolder();
    mkdirSync(join(root, '.git'));
    writeFileSync(join(outside, 'shared'), '');
    symlinkSync(outside, join(root, 'out'));
    symlinkSync(join(outside, 'new'), join(root, 'dangling'));
    symlinkSync('.git', join(root, 'innocent'));
    linkSync(join(outside, 'shared'), join(root, 'hard'));

    const ordinary = ['a.txt', join(root, 'new/deep/ação 日本.ts'), './src/config.ts', '.gitignore'];
    const elsewhere = ['../a', `${root}-next/a`, 'out/a', 'out/../a', 'dangling', 'hard', 'hard/a', '~/a', ''];
    const configuring = [
      '.git/hooks/x',
      'innocent/config',
      '.VSCode/tasks.json',
      '.env',
      'app/package.json',
      'Makefile',
      'vite.config.ts',
      'CLAUDE.md',
      'nested/HEAD',
    ];
    const allowed = [...ordinary, ...elsewhere, ...configuring].filter((path) => policy.allows(edit(path), false));
    assert.deepEqual(allowed, ordinary);
    assert.equal(policy.allows(edit('a.txt', '../a'), false), false);
    assert.equal(policy.allows(edit(), false), false);
  });

  it('knows a checkout that is reached through a link, or lies in a hidden folder', () => {
    const real = join(scratchFolder(), '.hidden');
    const link = join(scratchFolder(), 'link');
    mkdirSync(real);
    symlinkSync(real, link);
    assert.ok(setUp('risky', link).policy.allows(edit(join(real, 'a'), join(link, 'b')), false));
  });

  it('asks about everything in always mode, and about nothing in never mode unless the user wants a plan', () => {
    const verdicts = (mode, planning) =>
      [run('ls'), edit('a'), run('rm a')].map((intent) => setUp(mode).policy.allows(intent, planning));
    assert.deepEqual(verdicts('always', false), [false, false, false]);
    assert.deepEqual(verdicts('never', false), [true, true, true]);
    assert.deepEqual(verdicts('never', true), [true, false, false]);
  });

  it('allows a kind again without allowing its neighbours, until the mode changes', () => {
    const { policy, store } = setUp('always');
    for (const intent of [run('npm test a'), run('rm a'), edit('a')]) policy.grant(intent);
    const same = [run('npm test b'), run('rm a'), edit('b')];
    const others = [run('npm publish'), run('npm test; rm b'), run('npm test > b'), run('rm a b'), edit('.env')];
    const lookalikes = [run('*edits'), { kind: 'other', title: 'rm a', paths: [] }];
    assert.deepEqual(
      [...same, ...others, ...lookalikes].filter((intent) => policy.allows(intent, false)),
      same,
    );
    store.write(gateFiles.approvals, 'risky');
    assert.equal(policy.allows(run('rm a'), false), false);
  });
});
