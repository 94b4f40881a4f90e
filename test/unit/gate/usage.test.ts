import assert from 'node:assert/strict';
import { Store } from '../../../extension/companion/gate/store';
import { Usage } from '../../../extension/companion/gate/usage';
import { scratchFolder } from '../../support/scratch';

describe('The cost that the gate passes on', () => {
  const spentOf = (store, ...reports) => {
    const usage = new Usage(store);
    for (const [account, amount] of reports) usage.record({ cost: { amount } }, account);
    return usage.update.cost?.amount;
  };

  it('adds up the totals of different accounts, and of one that starts again', () => {
    assert.equal(spentOf(new Store(scratchFolder()), ['a', 1], ['a', 3], ['b', 5], ['b', 2]), 10);
  });

  it('leaves out what an earlier gate has passed on', () => {
    const store = new Store(scratchFolder());
    assert.deepEqual([spentOf(store, ['a', 4]), spentOf(store, ['a', 4]), spentOf(store, ['a', 5])], [4, undefined, 1]);
  });
});
