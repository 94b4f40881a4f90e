import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { limits } from '../../../config/defaults.json';
import { superviseLeftWaiting } from '../../../extension/automations/runs/left-waiting';
import { supervise, type Ending } from '../../../extension/automations/runs/supervise';
import { Emitter } from '../../../extension/common/events';
import { awaitTurn } from '../../../extension/companion/runner/turn';

const MINUTE_MS = 60_000;

async function pass(minutes: number, stepMs = 1000): Promise<void> {
  for (let passed = 0; passed < minutes * MINUTE_MS; passed += stepMs) {
    await nextTurn();
    mock.timers.tick(stepMs);
  }
  await nextTurn();
}

describe('The runner’s limits', () => {
  beforeEach(() => mock.timers.enable({ apis: ['setTimeout', 'Date'], now: 0 }));
  afterEach(() => mock.timers.reset());

  /** Supervises a conversation that stays in the status which it is given, with a limit of one minute of work. */
  function supervised(status: string, deadline = Infinity) {
    const summary = { status };
    const conversation = { summary, onDidChange: new Emitter().event, settled: () => new Promise(() => {}) };
    let ending: Ending | undefined;
    void supervise(conversation as never, { workMs: MINUTE_MS, deadline, report: async () => true }).then(
      (value) => (ending = value),
    );
    const after = (minutes: number, stepMs?: number) => pass(minutes, stepMs).then(() => ending);
    return { summary, after };
  }

  it('counts neither waiting for approval nor a sleeping machine as work', async () => {
    const { summary, after } = supervised('waiting');
    assert.equal(await after(10), undefined);
    summary.status = 'working';
    assert.equal(await after(600, 600 * MINUTE_MS), undefined);
    assert.equal(await after(1.1), 'over-time');
  });

  it('leaves a conversation waiting when the service’s own time is up', async () => {
    assert.equal(await supervised('waiting', 5 * MINUTE_MS).after(6), 'left-waiting');
  });

  it('are kept by a window for an answered run that has lost its runner, and for no other turn', async () => {
    const changes = new Emitter<object>();
    const stopped: string[] = [];
    const summary = { status: 'working', automation: 'nightly' };
    const get = (id: string) => ({
      summary,
      settled: () => new Promise(() => {}),
      rows: async () => ({ rows: [{ turn: id === 'continued' ? 2 : 1 }] }),
      stop: async () => stopped.push(id),
    });
    const holding = superviseLeftWaiting({
      conversations: { onDidChange: changes.event, get } as never,
      limitOf: async (_, run) => (run === 'with its runner' ? undefined : 1),
      warn: () => {},
    });
    for (const id of ['left', 'left', 'continued', 'with its runner'])
      changes.fire({ id, current: summary, previous: { status: 'waiting' } });
    await pass(0.9);
    assert.equal(stopped.length, 0);
    await pass(0.2);
    assert.deepEqual(stopped, ['left']);
    holding.dispose();
  });

  it('refuses an event when the queue is full', async () => {
    const line = { ahead: async () => Array(limits.webhookQueue + 1), report: async () => true, deadline: Infinity };
    await assert.rejects(awaitTurn(true, line), /already waiting/);
  });
});
