/** Times checkpoints against `git status`: `npm run bench:checkouts -- [files] [changed]`. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Checkouts } from '../../extension/checkouts/checkouts';
import { LocalShell } from '../../extension/common/local-shell';

const [files = 20_000, changed = 500] = process.argv.slice(2).map(Number);
const ROUNDS = 9;
const scratch = mkdtempSync(join(tmpdir(), 'bench-'));
const folder = join(scratch, 'repository');
const shell = new LocalShell(join(scratch, 'home'));
const fileAt = (number: number) => join(folder, `p${number % 40}`, `d${number % 1000}`, `f${number}.ts`);
const samples = new Map<string, number[]>();

async function time<T>(name: string, run: () => Promise<T>): Promise<T> {
  const began = performance.now();
  const result = await run();
  samples.set(name, [...(samples.get(name) ?? []), performance.now() - began]);
  return result;
}

async function measure(): Promise<void> {
  for (let number = 0; number < files; number++) {
    mkdirSync(dirname(fileAt(number)), { recursive: true });
    writeFileSync(
      fileAt(number),
      Array.from({ length: 40 }, (_, line) => `export const v${number}_${line} = ${line};\n`).join(''),
    );
  }
  // Git reads a file again for as long as it is as new as the index.
  await sleep(1100);
  const git = ['-c', 'user.name=Bench', '-c', 'user.email=', '-c', 'gc.auto=0'];
  for (const step of ['init -q', 'add -A', 'commit -qm Start'])
    execFileSync('git', [...git, ...step.split(' ')], { cwd: folder });

  const checkouts = new Checkouts();
  const create = (place: 'folder' | 'worktree') =>
    checkouts.create(shell, { id: place, folder, place, title: 'Bench' });
  const checkout = await time('first checkpoint', () => create('folder'));
  await time('new worktree', () => create('worktree'));
  await checkout.beginTurn('0');
  for (let number = 0; number < changed; number++)
    appendFileSync(fileAt(number * Math.floor(files / changed)), 'changed\n');
  await sleep(1100);
  const listed = await time('first list of the changes', () => checkout.changes());
  console.log(`${files} files, ${changed} changed, ${listed.length} listed`);
  await checkout.endTurn();

  for (let round = 1; round <= ROUNDS; round++) {
    await time('git status', () => shell.run(['git', 'status'], { cwd: folder }));
    await time('checkpoint before a turn', () => checkout.beginTurn(String(round)));
    appendFileSync(fileAt(0), `round ${round}\n`);
    await time('list after a write', () => checkout.changes());
    appendFileSync(fileAt(1), `round ${round}\n`);
    await time('checkpoint after a turn', () => checkout.endTurn());
  }
  await time('reject a file', () => checkout.reject(listed[0]!.path));
  await time('rewind', () => checkout.rewind('0'));
  for (const [name, times] of samples) {
    console.log(`${name}: ${Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]!)} ms`);
  }
}

void measure().finally(() => rmSync(scratch, { recursive: true, force: true }));
