import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { AcpAgent } from '../support/acp-agent';
import { createRepository } from '../support/repository';
import { scratchHome } from '../support/scratch';
import { startSshd } from '../support/sshd';
import { openWindow } from '../support/workbench';

describe('An SSH host in a window', function () {
  this.timeout(300_000);
  let host;
  before(async () => (host = await startSshd()));
  after(() => host?.stop());

  it('is picked from the SSH configuration, set up, and given a task', async () => {
    mkdirSync(join(homedir(), '.ssh'), { recursive: true });
    writeFileSync(join(homedir(), '.ssh', 'config'), 'Host box\n');
    const window = await openWindow({ env: { AGENT_CANVAS_HOME: scratchHome(), PATH: host.env.PATH } });
    await window.runCommand('Agent Canvas: Set Up an SSH Host');
    await window.pick('box');
    await window.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Set Up' }).click();
    await window.page.getByText('A name for it').waitFor({ timeout: 200_000 });
    await window.enter('Box');
    await window.page.getByText('Connected to Box').first().waitFor();

    const [agent, { root: folder }] = [new AcpAgent(), createRepository()];
    const prompt = agent.prompt('Write', { write: 'far.txt', text: 'Far\n' });
    const changed = await window.evaluate(
      async ({ api }, task) => {
        const conversation = await api.start(task);
        await conversation.settled();
        return (await conversation.changes()).map(({ path }) => path);
      },
      { prompt, folder, backend: 'Box', agent: { command: agent.command } },
    );
    assert.deepEqual(changed, ['far.txt']);
  });
});
