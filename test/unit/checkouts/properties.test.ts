import assert from 'node:assert/strict';
import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { Repository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { checkOut, contentsOf, filesOf, numbered, turn } from './fixture';

/** `CHECKOUT_RUNS=300 CHECKOUT_SEED=7` searches further. */
const runs = {
  seed: Number(process.env.CHECKOUT_SEED ?? 2027),
  numRuns: Number(process.env.CHECKOUT_RUNS ?? 6),
  endOnFailure: true,
};

const bytes = (text: string) => Buffer.from(text).toString('latin1');
const portableNames = [
  'a',
  'b.txt',
  'ação 日本.txt',
  '-rf',
  ' space ',
  'q"uote',
  'back\\slash',
  'new\nline',
  'tab\tbed',
  '*',
  ':(top)x',
  '%s $HOME',
  "it's",
  '[a]',
  '#!',
];
const names = [...portableNames.map(bytes), ...(process.platform === 'linux' ? ['latin\xe9', 'A'] : [])];
const path = fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 });
const line = fc.constantFrom(
  'a\n',
  'b\n',
  'c\r\n',
  '\n',
  '}\n',
  '$Id$\n',
  '\xe9\n',
  '@@ -1 +1 @@\n',
  'diff --git a/a b/a\n',
  '\r',
);
const text = fc
  .tuple(fc.array(line, { maxLength: 30, size: 'max' }), fc.constantFrom('', 'no end'))
  .map(([body, end]) => body.join('') + end);
const content = fc.oneof({ weight: 4, arbitrary: text }, { weight: 1, arbitrary: text.map((body) => `\0${body}`) });
const edit = fc.record({
  kind: fc.constantFrom('write', 'write', 'append', 'append', 'link', 'delete', 'rename', 'chmod'),
  path,
  content,
  pick: fc.nat(),
});
const edits = fc.array(edit, { minLength: 3, maxLength: 12, size: 'max' });
const configuration = fc.record({
  settings: fc.subarray([
    'core.autocrlf=true',
    'core.fileMode=false',
    'core.quotePath=false',
    'core.safecrlf=true',
    'core.splitIndex=true',
    'core.symlinks=false',
    'diff.noprefix=true',
    'diff.renames=copies',
    'color.ui=always',
    'status.showUntrackedFiles=no',
    'merge.conflictStyle=diff3',
  ]),
  attributes: fc.constantFrom('', '* text=auto eol=crlf', '* ident', '* -diff merge=union', '* filter=upper'),
  format: fc.constantFrom('sha1', 'sha256'),
  committed: fc.boolean(),
});

/** Applies edits, each of which first clears whatever is in its way. `within` keeps them to one folder. */
function apply(root: string, list, within = '') {
  const at = (name: string) => Buffer.concat([Buffer.from(root), Buffer.from(name, 'latin1')]);
  const isFolder = (name: string) => lstatSync(at(name), { throwIfNoEntry: false })?.isDirectory();
  for (const { kind, path: parts, content: body, pick } of list) {
    const files = Object.entries(contentsOf(root)).filter(
      ([name, what]) => name.startsWith(`${within}/`) && name !== '/.gitattributes' && !what.startsWith('->'),
    );
    const [existing] = files[pick % files.length] ?? [];
    if (existing && kind === 'append') writeFileSync(at(existing), body, { encoding: 'latin1', flag: 'a' });
    else if (existing && kind === 'delete') rmSync(at(existing));
    else if (existing && kind === 'chmod')
      chmodSync(at(existing), lstatSync(at(existing)).mode & 0o100 ? 0o644 : 0o755);
    else {
      const moving = kind === 'rename' && existing;
      if (moving) renameSync(at(existing), at('/moving'));
      let name = '';
      for (const part of [within.slice(1), ...parts].filter(Boolean)) {
        if (name && !isFolder(name)) {
          rmSync(at(name), { force: true });
          mkdirSync(at(name));
        }
        name += `/${part}`;
      }
      rmSync(at(name), { recursive: true, force: true });
      if (moving) renameSync(at('/moving'), at(name));
      else if (kind === 'link') symlinkSync(`target-${pick}`, at(name));
      else writeFileSync(at(name), body, 'latin1');
    }
  }
}

function repositoryOf({ settings, attributes, format, committed }, start, within = '') {
  const repository = new Repository(scratchFolder('property'));
  repository.git('init', `--object-format=${format}`);
  repository.write({ '.gitattributes': attributes });
  apply(repository.root, start, within);
  if (committed) repository.commit();
  for (const setting of [...settings, 'filter.upper.clean=tr a-z A-Z']) repository.git('config', ...setting.split('='));
  return repository;
}

describe('Checkouts, over random trees, edits, names and configurations', function () {
  this.timeout(runs.numRuns * 20_000);
  const places = fc.constantFrom('folder', 'worktree', 'container');

  it('reject all, rewind, and the undoing of each are exact to the byte', () =>
    fc.assert(
      fc.asyncProperty(configuration, places, edits, edits, edits, async (config, place, start, first, second) => {
        const repository = repositoryOf(config, start);
        const states = [contentsOf(repository.root)];
        const checkout = await checkOut(repository, { place });
        const expect = async (act: Promise<unknown>, state: number) => {
          await act;
          assert.deepEqual(contentsOf(checkout.root), states[state]);
        };
        for (const list of [first, second]) {
          await checkout.beginTurn(String(states.length));
          apply(checkout.root, list);
          await checkout.endTurn();
          states.push(contentsOf(checkout.root));
        }
        await expect(checkout.rewind('2'), 1);
        await expect(checkout.undoRewind(), 2);
        if ((await checkout.pending()).files === 0) return;
        await expect(checkout.rejectSome({}), 0);
        await expect(checkout.undoReject(), 2);
        await expect(checkout.rewind('1'), 0);
      }),
      runs,
    ));

  it('hunks can be kept and rejected in any order, by the ids first given', () =>
    fc.assert(
      fc.asyncProperty(
        text,
        text,
        fc.array(fc.nat(), { minLength: 32, maxLength: 32 }),
        async (before, after, choices) => {
          const folder = new Repository(scratchFolder('property'));
          folder.write({ file: Buffer.from(before, 'latin1') });
          const checkout = await checkOut(folder);
          await turn(checkout, '1', { file: Buffer.from(after, 'latin1') });
          const hunks = (await checkout.changes())[0]?.hunks ?? [];
          const [left, kept] = [[...hunks], new Set()];
          while (left.length) {
            const choice = choices[left.length];
            const [hunk] = left.splice((choice >> 1) % left.length, 1);
            if (choice % 2) await checkout.reject('file', hunk.id);
            else await checkout.keep({ paths: ['file'], hunk: hunk.id }).then(() => kept.add(hunk));
          }
          const [expected, fresh] = [before, after].map((body) => body.split(/(?<=\n)/));
          for (const {
            before: old,
            after: { start, count },
          } of hunks.filter((hunk) => kept.has(hunk)).reverse()) {
            expected.splice(old.start, old.count, ...fresh.slice(start, start + count));
          }
          assert.equal(contentsOf(folder.root)['/file'], `644 ${expected.join('')}`);
          assert.deepEqual(await checkout.changes(), []);
        },
      ),
      runs,
    ));

  it("landing adds the agent's edits to the user's, and removal keeps what came later", () =>
    fc.assert(
      fc.asyncProperty(
        configuration,
        edits,
        edits,
        edits,
        fc.integer({ min: 1, max: 10 }),
        async (config, start, agents, users, at) => {
          const repository = repositoryOf(config, start, '/agent');
          repository.write({ shared: numbered(30) });
          const checkout = await checkOut(repository, { place: 'worktree' });
          await checkout.beginTurn('1');
          apply(checkout.root, agents, '/agent');
          filesOf(checkout).write({ shared: numbered(30, { [at]: 'agent' }) });
          await checkout.endTurn();
          apply(repository.root, users, '/user');
          repository.write({ shared: numbered(30, { [at * 2 + 2]: 'user' }) });
          const own = Object.entries(contentsOf(repository.root)).filter(([name]) => name.startsWith('/user/'));
          const shared = `644 ${numbered(30, { [at]: 'agent', [at * 2 + 2]: 'user' })}`;
          assert.deepEqual(await checkout.land(), { conflicts: [] });
          assert.deepEqual(contentsOf(repository.root), {
            ...contentsOf(checkout.root),
            ...Object.fromEntries(own),
            '/shared': shared,
          });

          filesOf(checkout).write({ later: 'LATER\n' });
          assert.equal(repository.git('show', `${(await checkout.remove()).keptOn}:later`), 'LATER');
        },
      ),
      runs,
    ));
});
