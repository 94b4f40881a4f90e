import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Agents } from '../../../extension/agents/agents';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { scriptedModelValues } from '../../support/agents';
import { features } from '../../support/conversations';
import { runCommand } from '../../support/openhands-tools';
import { runPath, scratchFolder, scratchHome } from '../../support/scratch';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';
import { rowsOf, startTask } from './setup';

describe('A terminal that is slow to start', () => {
  const { PATH } = process.env;
  let backends, window, held;

  before(async () => {
    const programs = scratchFolder('programs');
    held = join(programs, 'held');
    // The server asks for tmux first, and takes a plain shell when there is none.
    writeFileSync(join(programs, 'tmux'), `#!/bin/sh\nwhile [ -e '${held}' ]; do sleep 0.05; done; exit 1`, {
      mode: 0o755,
    });
    process.env.PATH = programs + delimiter + PATH;
    const shell = new LocalShell(scratchHome());
    backends = createBackends({ shell, root: runPath('ROOT') });
    const agents = new Agents({ shell, backends, vault: new MemoryVault() });
    const { apiKey, ...model } = await scriptedModelValues();
    await agents.savedModels.save({ ...model, keys: { api_key: apiKey } });
    window = await features({ shell, backends, agents });
    await backends.managed.connect();
  });
  after(async () => {
    process.env.PATH = PATH;
    await backends.managed.stop();
    backends.dispose();
  });

  async function startHeld(...steps) {
    writeFileSync(held, '');
    const started = await startTask(window, () => steps, { approvals: 'never' });
    await until(async () => (await rowsOf(started.conversation)).some(({ kind }) => kind === 'tool'), 'the call');
    return started;
  }

  it('does not hold back the model, and runs the command once it is there', async () => {
    const { conversation, repository } = await startHeld(runCommand('touch ran'), { text: 'Done.' });
    assert.equal(repository.has('ran'), false);
    rmSync(held);
    assert.equal(await conversation.settled(), 'idle');
    assert.ok(repository.has('ran'));
  });

  it('never runs a command that was stopped meanwhile', async () => {
    const steps = [runCommand('touch stopped'), runCommand('touch next'), { text: 'Done.' }];
    const { conversation, repository } = await startHeld(...steps);
    await conversation.stop();
    rmSync(held);
    await conversation.send({ text: 'Go on' });
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual([repository.has('stopped'), repository.has('next')], [false, true]);
  });
});
