import { Machine } from '../support/soak/machine';
import { soak } from '../support/soak/soak';

describe('A short soak', () => {
  let machine;
  before(() => (machine = new Machine()));
  after(() => machine.dispose());

  it('loses nothing, doubles nothing and runs nothing unapproved, whatever is killed or cut', async () => {
    await soak(
      machine,
      [
        'sockets',
        'window',
        'agent',
        'gate',
        'sockets',
        'server',
        'window',
        'sockets',
        'gate',
        'supervisor',
        'agent',
        'window',
      ],
      1,
    );
  }).timeout(300_000);
});
