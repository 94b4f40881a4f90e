import { setTimeout as sleep } from 'node:timers/promises';
import { scriptedModel } from '../../support/model';
import { Hold } from '../../support/script';
import { inCanvas } from '../sides/canvas';
import { inOurs } from '../sides/ours';
import { readEnd, say, type Side } from '../sides/side';
import { calm, record, typical } from '../support/figures';
import { oldest, spare, type Past } from '../support/history';
import { expect } from '../support/screen';

/** Agent Canvas asks for its list this often. A change half way between two requests waits the average time. */
const CANVAS_POLL_MS = 30_000;

/** From another client's message until the row shows that the agent works. */
async function statusMs(side: Side, conversation: Past): Promise<number> {
  const hold = new Hold();
  const script = (await scriptedModel()).script({ text: 'Looking', hold });
  await readEnd(side.api, conversation);
  await calm();
  const painted = await expect(side.list, side.working(conversation.title));
  const began = Date.now();
  await say(side.api, conversation.id, script.prompt());
  const ended = await painted();
  hold.release();
  return ended - began;
}

const allMs = (side: Side) => calm().then(() => side.reachOldest(oldest));

describe('list', () => {
  it('shows a change of status, and all conversations', async () => {
    const ours = await inOurs(async (side) => ({
      status: await typical((round) => statusMs(side, spare[round])),
      all: await allMs(side),
    }));
    const peer = await inCanvas(async (side) => {
      await sleep(CANVAS_POLL_MS / 2);
      return { status: await statusMs(side, spare[0]), all: await allMs(side) };
    });
    record({ path: 'See all 500 conversations', ours: ours.all, peer: peer.all, target: 100 });
    record({ path: 'Another conversation’s status', ours: ours.status, peer: peer.status, target: 20, limit: 1000 });
  }).timeout(900_000);
});
