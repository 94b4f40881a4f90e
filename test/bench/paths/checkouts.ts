import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createBackends } from '../../../extension/backends/create';
import { PathFinder } from '../../../extension/canvas/chat/paths';
import { Checkouts } from '../../../extension/checkouts/checkouts';
import { LocalShell } from '../../../extension/common/local-shell';
import type { Shell } from '../../../extension/common/shell';
import { serverInstall, startBareServer } from '../../support/bare-server';
import { Relay } from '../../support/relay';
import { Repository } from '../../support/repository';
import { runPath, scratchHome } from '../../support/scratch';
import { MemoryVault } from '../../support/vault';
import { calm, record, timed, typical } from '../support/figures';
import { CHANGED, changes, fileAt, largeRepository } from '../support/large-repository';

/** Git reads again every file that is as new as its index, which a repository in use does not have. */
async function age(repository: Repository): Promise<void> {
  await sleep(1100);
  repository.git('status', '--porcelain');
}

/** Takes a worktree through its life, with 500 files changed. */
async function workIn(shell: Shell, files: number, setting: string): Promise<void> {
  const note = (name: string, ours: number, more = {}) => record({ path: `${name}, ${setting}`, ours, ...more });
  const repository = largeRepository(files);
  await age(repository);
  await calm();
  const finder = new PathFinder(async () => []);
  const site = { backend: { id: setting }, shell, directory: repository.root };
  const mention = (query: string) => timed(async () => assert.ok((await finder.find(site, query)).length > 0));
  note('Mention a file, first key', await mention('f'));
  note('Mention a file, next key', await typical((round) => mention('file1'.slice(0, round + 2))));
  const checkouts = new Checkouts();
  const create = (place: 'folder' | 'worktree') =>
    checkouts.create(shell, { id: randomUUID(), folder: repository.root, place, title: 'Bench' });

  note('First checkpoint', await timed(async () => (await create('folder')).beginTurn('first')));
  let checkout;
  note('New worktree', await timed(async () => (checkout = await create('worktree'))));
  const worktree = new Repository(checkout.root);
  await checkout.beginTurn('turn 0');
  worktree.write(changes('Changed'));
  await age(worktree);
  await checkout.endTurn();

  const status = await typical(() => timed(() => worktree.git('status', '--porcelain')));
  const checkpoint = await typical(async (round) => {
    await checkout.beginTurn(`turn ${round + 1}`);
    worktree.write({ [fileAt(0)]: `Round ${round}\n` });
    return timed(() => checkout.endTurn());
  });
  note('Checkpoint', checkpoint, shell.local ? { peer: status, against: 'git status', target: 0.33 } : {});
  note('List changes', await timed(async () => assert.equal((await checkout.changes()).length, CHANGED)));
  note('Reject a file', await typical((round) => timed(() => checkout.reject(fileAt(round + 1)))));
  note('Rewind', await timed(() => checkout.rewind('turn 0')));
  assert.equal(worktree.git('status', '--porcelain'), '');
  await checkout.undoRewind();
  note('Land', await timed(() => checkout.land()));
  assert.match(repository.read(fileAt(CHANGED - 1)), /^Changed/);
}

describe('checkouts', () => {
  for (const files of [20_000, 200_000]) {
    const setting = `${files.toLocaleString('en')} files`;
    it(`works on ${setting}`, () => workIn(new LocalShell(scratchHome()), files, setting)).timeout(900_000);
  }

  it('works on a distant backend', async () => {
    const server = await startBareServer(await serverInstall());
    const relay = await Relay.to(server.url);
    relay.latencyMs = 150;
    const backends = createBackends({
      shell: new LocalShell(scratchHome()),
      root: runPath('ROOT'),
      vault: new MemoryVault(),
    });
    try {
      await backends.attach({ name: 'Distant', url: relay.url, key: server.key });
      await workIn(await backends.get('Distant').shell(), 20_000, '20,000 files, 150 ms away');
    } finally {
      backends.dispose();
      relay.close();
      await server.stop();
    }
  }).timeout(900_000);
});
