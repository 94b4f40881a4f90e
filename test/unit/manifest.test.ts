import assert from 'node:assert/strict';
import { capabilities, contributes } from '../../package.json';

describe('A repository', () => {
  it('can set nothing but how the user is notified', () => {
    const settings = [contributes.configuration].flat().flatMap(({ properties }) => Object.entries(properties));
    const open = settings.filter(([, setting]) => !('scope' in setting) || setting.scope !== 'machine');
    assert.deepEqual(
      open.map(([name]) => name),
      ['agentCanvas.notifications', 'agentCanvas.sound'],
    );
  });

  it('starts nothing until it is trusted', () => {
    assert.equal(capabilities.untrustedWorkspaces.supported, false);
  });
});
