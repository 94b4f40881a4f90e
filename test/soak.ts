import * as fc from 'fast-check';
import { Machine } from './support/soak/machine';
import { soak } from './support/soak/soak';

/** A server takes seconds to come back, so it is struck less often. */
const WEIGHTS = { sockets: 6, window: 4, gate: 3, agent: 3, disk: 2, server: 1, supervisor: 1 };

const seed = Number(process.env.SOAK_SEED ?? 1);
const numRuns = Number(process.env.SOAK_FAULTS ?? 500);

describe('The soak', () => {
  let machine;
  before(() => (machine = new Machine()));
  after(() => machine.dispose());

  it(`survives ${numRuns} faults from seed ${seed}`, async () => {
    if (!machine.hasOwnDisk) console.log('The disk is not filled: that takes root.');
    const kinds = Object.entries(WEIGHTS).flatMap(([kind, weight]) =>
      kind === 'disk' && !machine.hasOwnDisk ? [] : Array(weight).fill(kind),
    );
    await soak(machine, await fc.sample(fc.noBias(fc.constantFrom(...kinds)), { seed, numRuns }), seed, console.log);
  }).timeout(0);
});
