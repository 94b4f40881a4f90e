import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { ConversationExecutionStatus, ConversationSortOrder } from '@openhands/typescript-client';
import type { Address } from '../../backends/server/address';
import { log } from '../../common/log';
import { hideSecret } from '../../common/mask';
import { Conversation } from '../../conversations/conversation';
import { toListing } from '../../conversations/listing';
import { isRunning } from '../../conversations/runs';
import { surroundingsBeside } from './surroundings';

const LEEWAY_MS = 5000;

/**
 * Looks after the turns that the last window left running: it holds them to their spending caps and takes their closing
 * checkpoints, so that what the user edits afterwards is not the agent's. The first line of its input is the server's
 * address, and the end of its input means that a window is back.
 */
export async function sit(): Promise<void> {
  const input = createInterface({ input: process.stdin });
  const relieved = once(input, 'close');
  const [line] = (await Promise.race([once(input, 'line'), relieved])) as [string?];
  if (!line) return;
  const beside = JSON.parse(line) as Address;
  hideSecret(beside.key);

  const around = { ...surroundingsBeside(beside), sendsNothing: true };
  const { backends } = around;
  const { client } = await backends.managed.connect();
  const status = 'running' as ConversationExecutionStatus;
  const sort_order = 'UPDATED_AT_DESC' as ConversationSortOrder;
  const running = await client.conversations.searchConversations({ status, limit: 100 });
  // A turn may have ended while this process started.
  const latest = await client.conversations.searchConversations({ sort_order, limit: 10 });
  const justEnded = latest.items.filter((info) => Date.parse(info.updated_at!) > performance.timeOrigin - LEEWAY_MS);
  const ours = [...new Map([...running.items, ...justEnded].map((info) => [info.id, info])).values()]
    .map((info) => toListing(info, backends.managed.id))
    .filter(({ summary }) => summary.checkout);
  log.info(`Looking after ${ours.length} turns`);
  await Promise.all(
    ours.map((listing) =>
      seeOut(new Conversation(listing, around), relieved).catch((error: unknown) =>
        log.warn(`Lost sight of ${listing.summary.id}`, error),
      ),
    ),
  );
}

/** One that waits for an answer can go on only with a window. */
function seeOut(conversation: Conversation, relieved: Promise<unknown>): Promise<void> {
  return conversation.session.withFeed(async (feed) => {
    const rests = () => feed.live && (!isRunning(feed.transcript.state) || feed.transcript.state.requests.length > 0);
    await Promise.race([feed.reach(rests), relieved]);
    await conversation.checkpoint();
  });
}
