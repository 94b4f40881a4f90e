import { randomUUID } from 'node:crypto';
import { scriptedModel } from '../../support/model';
import { both } from '../sides/both';
import type { Side } from '../sides/side';
import { calm, medians, record, samples } from '../support/figures';
import { expect, inputTime } from '../support/screen';

/** From the send key to the message in the transcript, and to the reply of a model that answers at once. */
async function send(side: Side) {
  const { composer, chat } = side;
  const [asking, reply] = ['Asking', 'Reply'].map((word) => word + randomUUID().slice(0, 8));
  const script = (await scriptedModel()).script({ text: reply });
  await composer.fill(`${asking} ${script.prompt()}`);
  await calm();
  const [shown, answered] = [await expect(chat, side.said(asking)), await expect(chat, side.said(reply))];
  const pressed = await inputTime(chat, () => composer.press('Enter'));
  const taken = { message: (await shown()) - pressed, reply: (await answered()) - pressed };
  await calm();
  return taken;
}

describe('compose', () => {
  it('sends a first message and the next one from the composer', async () => {
    const { ours, peer } = await both(async (side) => {
      // The first run on a server imports its tools.
      await send(side);
      const rounds = await samples(async () => {
        await side.goHome();
        return { first: await send(side), next: await send(side) };
      }, Infinity);
      return { first: medians(rounds.map(({ first }) => first)), next: medians(rounds.map(({ next }) => next)) };
    });
    record({ path: 'New conversation to its reply', ours: ours.first.reply, peer: peer.first.reply });
    record({ path: 'Next message to the screen', ours: ours.next.message, peer: peer.next.message });
    record({ path: 'Next message to its reply', ours: ours.next.reply, peer: peer.next.reply });
  }).timeout(900_000);
});
