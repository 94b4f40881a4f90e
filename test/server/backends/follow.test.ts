import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Connection } from '../../../extension/backends/server/connection';
import { Follower, TIMING } from '../../../extension/backends/server/follow';
import { guarded, explain } from '../../../extension/backends/server/failures';
import { AgentServerClient } from '@openhands/typescript-client/clients';
import { Lifetime } from '../../../extension/common/lifetime';
import { scriptedModel } from '../../support/model';
import { runCommand } from '../../support/openhands-tools';
import { Frames, rawConversation } from '../../support/raw-conversation';
import { Relay } from '../../support/relay';
import { sharedServer } from '../../support/server';
import { until } from '../../support/until';

describe('following a conversation', () => {
  let server: Connection;
  let relay: Relay;
  const following = new Lifetime();

  beforeEach(async () => {
    server = (await sharedServer()) as Connection;
    relay = await Relay.to(server.address.url);
  });
  afterEach(() => {
    following.dispose();
    relay.close();
  });

  function follow(
    conversation: string,
    { afterSeq = -1, timing = TIMING, key = server.address.key, onKeyRefused = () => {} } = {},
  ) {
    const frames = new Frames();
    const client = guarded(new AgentServerClient({ host: relay.url, apiKey: key }), (error) => explain(error, 'Relay'));
    const address = { url: relay.url, key };
    following.add(
      new Follower({ address, client, conversation, afterSeq, timing, onKeyRefused, receive: frames.receive }),
    );
    return frames;
  }

  async function assertWholeLog(frames: Frames, id: string, from = 0) {
    await until(async () => frames.seqs.at(-1) === (await server.client.conversations.getEventCount(id)) - 1);
    assert.deepEqual(
      frames.seqs,
      frames.seqs.map((_, index) => from + index),
    );
    const { items } = await server.client.conversations.searchEvents(id, { limit: 100 });
    const ids = items
      .slice(from)
      .map((event) => event.id)
      .slice(0, frames.events.length);
    assert.deepEqual(frames.events.map((event) => event.id).slice(0, ids.length), ids);
  }

  it('says that it has caught up with an empty log, and with one that it already has', async () => {
    const { id, say } = await rawConversation(server);
    const empty = follow(id);
    await empty.until('caught_up');
    assert.deepEqual(empty.seqs, []);

    await say('One');
    const known = follow(id, { afterSeq: (await server.client.conversations.getEventCount(id)) - 1 });
    await known.until('caught_up');
    assert.ok(!JSON.stringify(known.events).includes('One'));
  });

  it('gives each event once and in order across a drop, and says once that it was disconnected', async () => {
    const { id, say } = await rawConversation(server);
    const frames = follow(id);
    for (let count = 0; count < 100; count++) await say(`Before ${count}`);
    await frames.untilText('Before 99');

    relay.cut();
    for (let count = 0; count < 5; count++) await say(`During ${count}`);
    const attempts = relay.requests.length;
    await until(() => relay.requests.length > attempts, 'another attempt');
    relay.line = 'up';
    await frames.until('caught_up', 2);

    await assertWholeLog(frames, id);
    assert.equal(frames.events.filter(({ kind }) => kind === 'MessageEvent').length, 105);
    assert.equal(frames.count('disconnected'), 1);
  });

  it('notices a silent line, gives up on an upgrade that stalls, and then shows the run that ended meanwhile', async () => {
    const script = (await scriptedModel()).script({ text: 'Finished while you slept' });
    const { id, say, finished } = await rawConversation(server);
    // Each socket reads these as it opens.
    const timing = { ...TIMING, heartbeatMs: 500 };
    const frames = follow(id, { timing });
    await frames.until('caught_up');

    timing.handshakeMs = 100;
    relay.freeze();
    const attempts = relay.requests.length;
    await say(script.prompt(), true);
    await finished();
    await until(
      () => relay.requests.slice(attempts).filter((line) => line.includes('/sockets/')).length >= 2,
      'a second stalled upgrade',
    );
    Object.assign(timing, TIMING);
    relay.line = 'up';

    await frames.untilText('Finished while you slept');
    await assertWholeLog(frames, id);
  });

  it('gets past an event that is too large for the socket, live and in a replay', async () => {
    const { id, say } = await rawConversation(server);
    const live = follow(id);
    await say('Small before');
    await say(`Large ${'x'.repeat(4_300_000)}`);
    await say('Small after');
    const replayed = follow(id, { afterSeq: 0 });

    for (const frames of [live, replayed]) await frames.untilText('Small after');
    await assertWholeLog(live, id);
    await assertWholeLog(replayed, id, 1);
    await replayed.until('caught_up');
  });

  it('catches up while a tool call is still running', async () => {
    const script = (await scriptedModel()).script(runCommand('touch started; until [ -e go ]; do sleep 0.1; done'), {
      text: 'Over',
    });
    const { id, say, folder } = await rawConversation(server);
    await say(script.prompt(), true);
    await until(() => existsSync(join(folder, 'started')));

    const frames = follow(id);
    await frames.until('caught_up');
    const kinds = frames.events.map(({ kind }) => kind);
    writeFileSync(join(folder, 'go'), '');
    assert.ok(kinds.includes('ActionEvent') && !kinds.includes('ObservationEvent'), kinds.join());
    await frames.untilText('Over');
    await assertWholeLog(frames, id);
  });

  it('ends at a conversation that does not exist', async () => {
    const frames = follow(randomUUID());
    await frames.until('gone');
    assert.deepEqual(frames.all, [{ type: 'gone' }]);
  });

  it('reports a refused key, and keeps the key out of the URL', async () => {
    const { id } = await rawConversation(server);
    let refusals = 0;
    follow(id, { key: 'a-key-that-is-wrong', onKeyRefused: () => refusals++ });
    await until(() => refusals === 1);
    assert.ok(!relay.requests.join().includes('a-key-that-is-wrong'));
  });
});
