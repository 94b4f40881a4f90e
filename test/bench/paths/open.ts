import { both, open } from '../sides/both';
import { calm, record, typical } from '../support/figures';
import { bySize, spare } from '../support/history';

describe('open', () => {
  it('opens conversations, goes back to one, and scrolls to the start', async () => {
    const { ours, peer } = await both(async (side) => {
      // The first ones load and compile code, which no sample should pay for.
      for (const one of spare) await open(side, one);
      const opening: Record<string, number> = {};
      for (const [size, three] of Object.entries(bySize)) {
        for (const one of three) await side.warm(one);
        opening[size] = await typical((round) => open(side, three[round]), Infinity);
      }
      const back = await typical((round) => open(side, bySize[1000][round]), Infinity);
      const start = await typical(async (round) => {
        await open(side, bySize[1000][round]);
        await calm();
        return side.reachFirst(bySize[1000][round]);
      }, 15_000);
      return { opening, back, start };
    });

    for (const size of Object.keys(bySize)) {
      const path = `Open ${Number(size).toLocaleString('en')} events`;
      record({ path, ours: ours.opening[size], peer: peer.opening[size], target: 8 });
    }
    record({
      path: 'Open 10,000 events, against 50',
      ours: ours.opening[10_000],
      peer: ours.opening[50],
      against: 'ours, 50',
      target: 0.77,
    });
    record({ path: 'Switch back', ours: ours.back, peer: peer.back, target: 15 });
    record({ path: 'Reach the first of 1,000 events', ours: ours.start, peer: peer.start, target: 100 });
  }).timeout(900_000);
});
