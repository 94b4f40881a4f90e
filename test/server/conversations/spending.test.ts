import assert from 'node:assert/strict';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { create } from '../../../extension/conversations/start';
import { addPricedModel } from '../../support/agents';
import { serverInstall, startBareServer } from '../../support/bare-server';
import { features } from '../../support/conversations';
import { scriptedModel } from '../../support/model';
import { runCommand } from '../../support/openhands-tools';
import { createRepository } from '../../support/repository';
import { runPath, scratchHome } from '../../support/scratch';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';
import { startTask } from './setup';

const endless = () => [runCommand('echo 1'), runCommand('sleep 600'), { text: 'Done.' }];

/** Switches before the server has loaded the agent, as after a restart, and again in a loaded one. */
async function assertCountsSwitchedModels(window, spendingCap: number, backend?: string) {
  const [first, second] = ['First', 'Second'].map((name) => `${name} ${backend ?? 'here'}`);
  for (const name of [first, second]) await addPricedModel(window.agents, name);
  const script = (await scriptedModel()).script({ text: 'One dollar.' }, ...endless());
  const task = { prompt: script.prompt(), folder: createRepository().root, backend, approvals: 'never' as const };
  const { id } = (await create(window, { ...task, spendingCap })).summary;
  const conversation = await until(() => window.conversations.get(id));
  await conversation.switchModel(first);
  await conversation.send({ text: task.prompt });
  assert.equal(await conversation.settled(), 'idle');
  await until(() => conversation.summary.cost === 1, 'the first call’s cost');

  await conversation.switchModel(second);
  await conversation.send({ text: 'Go on' });
  assert.equal(await conversation.settled(), 'idle');
  assert.equal(script.requests.length, 3);
  await until(() => conversation.summary.cost === 3, 'the cost of all three');
  return conversation;
}

describe('Spending', () => {
  it('stops at the cap, until it is raised', async () => {
    const window = await features();
    await addPricedModel(window.agents, 'Priced');
    const { conversation } = await startTask(window, endless, {
      model: 'Priced',
      approvals: 'never',
      spendingCap: 1.5,
    });
    assert.equal(await conversation.settled(), 'idle');
    assert.equal(conversation.summary.cost, 2);
    await assert.rejects(conversation.send({ text: 'More' }), { code: 'over-budget' });
    await conversation.mark({ spendingCap: undefined });
    await conversation.send({ text: 'More' });
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual(Object.values(conversation.summary.costByDay), [3]);
    await window.close();
  });

  it('is counted and capped after a switch of model', async () => {
    const conversation = await assertCountsSwitchedModels(await features(), 2.5);
    assert.deepEqual([conversation.detail.usage.cost, Object.values(conversation.summary.costByDay)], [3, [3]]);
  });

  it('is counted and capped after a switch of model on a server that lacks our corrections', async () => {
    const server = await startBareServer(await serverInstall());
    const shell = new LocalShell(scratchHome());
    const backends = createBackends({ shell, root: runPath('ROOT'), vault: new MemoryVault() });
    try {
      await backends.attach({ name: 'Plain', ...server });
      // It tells the cost one step later.
      await assertCountsSwitchedModels(await features({ backends, shell }), 1.5, 'Plain');
    } finally {
      backends.dispose();
      await server.stop();
    }
  });
});
