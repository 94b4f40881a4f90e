import { scriptedModel } from '../../support/model';
import { Hold } from '../../support/script';
import { both } from '../sides/both';
import { readEnd, say } from '../sides/side';
import { calm, record, typical } from '../support/figures';
import { oldest, spare } from '../support/history';
import { expect } from '../support/screen';

describe('list', () => {
  it('shows a change of status, and all conversations', async () => {
    const model = await scriptedModel();
    const all = await both((side) => calm().then(() => side.reachOldest(oldest)));
    record({ path: 'See all 500 conversations', ...all, target: 100 });

    const status = await both((side) =>
      typical(async (round) => {
        const { id, title } = spare[round];
        await readEnd(side.api, spare[round]);
        const hold = new Hold();
        const script = model.script({ text: 'Looking', hold });
        await calm();
        const painted = await expect(side.list, side.working(title));
        const began = Date.now();
        await say(side.api, id, script.prompt());
        const ended = await painted();
        hold.release();
        return ended - began;
      }, 45_000),
    );
    record({ path: 'Another conversation’s status', ...status, target: 20 });
  }).timeout(900_000);
});
