import assert from 'node:assert/strict';
import { scriptedModelValues } from '../../support/agents';
import { features } from '../../support/conversations';
import { createRepository } from '../../support/repository';
import { sharedServer } from '../../support/server';
import { checkOut, filesOf } from '../../unit/checkouts/fixture';

describe('A set-up script', () => {
  it('finds neither the server’s key nor a model’s in its environment', async () => {
    await features();
    const [{ address }, { apiKey }] = await Promise.all([sharedServer(), scriptedModelValues()]);
    const repository = createRepository({ '.openhands/setup.sh': 'env >environment' });
    const editor = { allowSetUp: async () => true };
    const checkout = await checkOut(repository, { place: 'worktree', editor, work: { report() {} } });
    const environment = filesOf(checkout).read('environment');
    assert.match(environment, /^AGENT_CANVAS_FOLDER=/m);
    assert.ok(!environment.includes(address.key) && !environment.includes(apiKey));
  });
});
