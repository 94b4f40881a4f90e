import { randomUUID } from 'node:crypto';
import { scriptedModel } from '../../support/model';
import { Hold } from '../../support/script';
import { until } from '../../support/until';
import { both, open } from '../sides/both';
import { say, statusOf, type Side } from '../sides/side';
import { calm, median, medians, record, samples } from '../support/figures';
import { bySize, spare, type Past } from '../support/history';
import { expect, watchResponse } from '../support/screen';
import { chunked, replies } from '../support/texts';

const CHUNKS = 1000;
const PACE_MS = 5;
const KEY_EVERY_MS = 400;

/** Streams a reply into the open conversation while the user types. */
async function stream(side: Side, { id }: Past, reply: string) {
  const ending = `Streamed${randomUUID().slice(0, 8)}`;
  const hold = new Hold();
  const text = [...chunked(reply, CHUNKS - 1), `\n\n${ending}`];
  const script = (await scriptedModel()).script({ text, paceMs: PACE_MS, hold });
  await side.composer.click();
  await calm();
  const painted = await expect(side.chat, side.said(ending));
  await say(side.api, id, script.prompt());
  await until(() => script.requests.length, 'the model to be called');

  const response = await watchResponse(side.chat);
  // A hand does not wait for one key to show before it presses the next.
  const presses: Promise<void>[] = [];
  const typing = setInterval(() => presses.push(side.chat.page().keyboard.press('a')), KEY_EVERY_MS);
  await hold.reached;
  const lastChunk = Date.now();
  clearInterval(typing);
  hold.release();
  const lag = (await painted()) - lastChunk;
  await Promise.all(presses);
  const { keys, longTasks } = await response();

  await side.composer.clear();
  await until(async () => (await statusOf(side.api, id)) === 'finished', 'the turn to end');
  return { lag, key: median(keys), longestTask: Math.max(0, ...longTasks) };
}

describe('stream', () => {
  it('streams 20 kB in 1,000 chunks, and replies of awkward shapes', async () => {
    const shapes = ['one code fence', 'a long table', 'CJK text'] as const;
    const { ours, peer } = await both(async (side) => {
      const taken: Record<string, Awaited<ReturnType<typeof stream>>> = {};
      for (const [round, shape] of shapes.entries()) {
        await open(side, spare[round]);
        taken[shape] = await stream(side, spare[round], replies[shape]);
      }
      for (const size of [50, 1000] as const) {
        const rounds = await samples(async (round) => {
          const conversation = bySize[size][round];
          await open(side, conversation);
          await side.loadWhole(conversation);
          return stream(side, conversation, replies.usual);
        }, 25_000);
        taken[size] = { ...medians(rounds), longestTask: Math.max(...rounds.map(({ longestTask }) => longestTask)) };
      }
      return taken;
    });

    const compare = (path: string, name: string | number, field: 'lag' | 'key' | 'longestTask', goal = {}) =>
      record({ path, ours: ours[name][field], peer: peer[name][field], ...goal });
    compare('Last chunk to screen, 50 events', 50, 'lag', { target: 30 });
    compare('Last chunk to screen, 1,000 events', 1000, 'lag', { target: 200 });
    compare('Key press while streaming, 50 events', 50, 'key', { target: 50 });
    compare('Key press while streaming, 1,000 events', 1000, 'key', { target: 100 });
    compare('Longest task while streaming, 1,000 events', 1000, 'longestTask', { limit: 50 });
    for (const shape of shapes) {
      compare(`Last chunk to screen, ${shape}`, shape, 'lag');
      compare(`Key press while streaming, ${shape}`, shape, 'key');
    }
  }).timeout(900_000);
});
