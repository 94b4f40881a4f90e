import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { AgentServerClient } from '@openhands/typescript-client/clients';
import { RemoteShell } from '../../../extension/backends/remote/remote-shell';
import type { Connection } from '../../../extension/backends/server/connection';
import { Checkouts } from '../../../extension/checkouts/checkouts';
import { LocalShell } from '../../../extension/common/local-shell';
import { Relay } from '../../support/relay';
import { createRepository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { sharedServer } from '../../support/server';
import { until } from '../../support/until';
import { checkOut, filesOf, newShell, numbered, turn } from '../../unit/checkouts/fixture';

describe("A checkout on a server's machine", () => {
  let relay: Relay;
  let shell: RemoteShell;

  before(async () => {
    const { address } = (await sharedServer()) as Connection;
    relay = await Relay.to(address.url);
    shell = new RemoteShell(
      new AgentServerClient({ host: relay.url, apiKey: address.key }),
      scratchFolder("it's home"),
    );
  });
  after(() => relay.close());

  it('is listed in two round trips, and is rejected, rewound and landed there', async () => {
    const repository = createRepository({ 'ação.txt': numbered(30), image: Buffer.from([0, 255]) });
    const checkout = await checkOut(repository, { shell, place: 'worktree' });
    await turn(checkout, '1', { 'ação.txt': numbered(30, { 3: 'a', 13: 'b', 23: 'c' }), image: Buffer.from([0, 254]) });
    filesOf(checkout).write({ 'ação.txt': numbered(30, { 3: 'a', 13: 'b', 23: 'c', 29: 'mine' }) });
    await until(() => !existsSync(`${checkout.ledger.folder}.lock`), 'the lock to be released');
    const asked = relay.requests.length;
    const [{ hunks }] = await checkout.changes();
    assert.deepEqual([hunks.length, relay.requests.length - asked], [3, 2]);

    // The automation runner on that machine holds the same checkout.
    const runner = await new Checkouts().open(new LocalShell(shell.home), checkout.id);
    await Promise.all([checkout.reject('ação.txt', hunks[0].id), runner.reject('ação.txt', hunks[2].id)]);
    await checkout.rewind('1');
    await checkout.undoRewind();
    assert.deepEqual(await checkout.land(), { conflicts: [] });
    assert.equal(repository.read('ação.txt'), numbered(30, { 13: 'b', 29: 'mine' }));
    assert.deepEqual(await checkout.remove(), { keptOn: undefined });
  });

  it("lands in the user's own copy of the repository, which may have moved on", async () => {
    const files = { a: numbered(30), b: 'b\n', gone: 'g\n' };
    const [theirs, mine] = [
      createRepository(files),
      createRepository({ ...files, a: numbered(30, { 25: 'mine' }), own: 'o\n' }),
    ];
    const checkout = await checkOut(theirs, { shell });
    await turn(checkout, '1', "sed 's/^line 2$/agent/' a >c; mv c a; rm gone; echo agent >b; mkdir d; echo new >d/e");
    mine.write({ b: 'mine\n' });
    const here = newShell();
    assert.deepEqual(
      (await checkout.landIn(here, mine.root)).conflicts.map(({ path }) => path),
      ['b'],
    );
    mine.write({ b: 'b\n' });
    await checkout.landIn(here, mine.root);
    assert.deepEqual(
      [mine.read('a'), mine.git('status', '--short')],
      [numbered(30, { 2: 'agent', 25: 'mine' }), ' M a\n M b\n D gone\n?? d/'],
    );

    await new Checkouts().prune(shell);
    await (await new Checkouts().open(shell, checkout.id)).undoLand(here);
    assert.deepEqual([mine.git('status', '--short'), (await checkout.changes()).length], ['', 4]);
  });
});
