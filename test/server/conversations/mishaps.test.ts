import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { layoutOf } from '../../../extension/backends/managed/layout';
import { uploadsOf } from '../../../extension/conversations/message';
import { create } from '../../../extension/conversations/start';
import { features } from '../../support/conversations';
import { runCommand } from '../../support/openhands-tools';
import { createRepository } from '../../support/repository';
import { Hold } from '../../support/script';
import { until } from '../../support/until';
import { startTask, textsOf } from './setup';

/** Time for a step to get as far as it can. If it is slower the test still passes, and only proves less. */
const HEAD_START_MS = 700;

describe('A step that goes wrong', () => {
  let window;
  before(async () => (window = await features()));

  it('refuses to resume a turn that finished, and goes on with the next message', async () => {
    const { conversation } = await startTask(window, () => [{ text: 'One.' }, { text: 'Two.' }]);
    await conversation.settled();
    await assert.rejects(conversation.resume(), /nothing to resume/);
    await conversation.send({ text: 'More' });
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual(await textsOf(conversation, 'agent'), ['One.', 'Two.']);
  });

  it('starts nothing under a default mode that is misspelt', async () => {
    const starting = create(
      { ...window, defaultApprovals: () => 'Always' as never },
      { prompt: 'Go', folder: createRepository().root },
    );
    await assert.rejects(starting, /must be one of always, risky, never/);
  });

  it('stops a run that the server never logs', async () => {
    const { conversation } = await startTask(window, () => [{ text: 'One.' }]);
    await conversation.settled();
    const { outbox, feed } = conversation.session;
    // A run of a finished conversation is as silent as one that is interrupted while its agent loads.
    await outbox.update((contents) => (contents.runAfter = feed!.transcript.state.seq));
    await sleep(HEAD_START_MS);
    await conversation.stop();
    assert.equal(await conversation.settled(), 'idle');
  });

  it('shows a turn as failed when the server cannot store its end, and goes on afterwards', async () => {
    const hold = new Hold();
    const { conversation, repository } = await startTask(window, () => [{ text: 'One.', hold }, { text: 'Two.' }]);
    await hold.reached;
    // As on a full disk, neither an event nor the state can be written.
    const stored = join(layoutOf(window.shell.home).server, 'conversations', conversation.id.replaceAll('-', ''));
    renameSync(stored, `${stored}-away`);
    writeFileSync(stored, '');
    hold.release();
    try {
      await until(() => conversation.summary.status === 'failed', 'the failure');
      assert.match(conversation.summary.activity!, /disk has room/);
      await conversation.settled();
      repository.write({ 'mine.txt': 'Mine\n' });
      assert.deepEqual(await (await conversation.checkout()).changes(), []);
    } finally {
      // Other tests share this server.
      rmSync(stored);
      renameSync(`${stored}-away`, stored);
    }
    await conversation.send({ text: 'Again' });
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual(await textsOf(conversation, 'agent'), ['Two.']);
  });

  it("tries a turn's closing checkpoint again, so that the user's next edit stays theirs", async () => {
    const hold = new Hold();
    const { conversation, repository } = await startTask(window, () => [{ text: 'One.', hold }]);
    await hold.reached;
    const checkout = await conversation.checkout();
    const store = checkout.ledger.store.path;
    renameSync(store, `${store}-away`);
    hold.release();
    await conversation.settled();
    assert.equal((await checkout.ledger.read()).settled, undefined);
    renameSync(`${store}-away`, store);
    await until(async () => (await checkout.ledger.read()).settled, 'the checkpoint', 20_000);
    repository.write({ 'mine.txt': 'Mine\n' });
    assert.deepEqual(await checkout.changes(), []);
  });

  it('keeps a message that could not be sent when a later one takes its number', async () => {
    const { conversation } = await startTask(window, () => [{ text: 'One.' }, { text: 'Two.' }, { text: 'Three.' }]);
    await conversation.settled();
    // A file stands where the attachment's folder belongs.
    const uploads = uploadsOf(window.shell, conversation.id);
    mkdirSync(dirname(uploads), { recursive: true });
    writeFileSync(uploads, '');
    await conversation.send({ text: 'Lost?', attachments: [{ name: 'a.bin', file: 'AA==' }] });
    assert.equal(await conversation.settled(), 'failed');
    rmSync(uploads);
    for (const text of ['Second', 'Third']) {
      await conversation.send({ text });
      await conversation.settled();
    }
    assert.deepEqual(
      conversation.detail.queue.map(({ text }) => text),
      ['Lost?'],
    );
  });

  it('does not send a message again that the server was still taking in when the line dropped', async () => {
    const { conversation } = await startTask(window, () => [{ text: 'One.' }, { text: 'Two.' }, { text: 'Three.' }]);
    await conversation.settled();
    const { outbox, feed } = conversation.session;
    await outbox.update((contents) => {
      contents.queue.push({ id: 'late', text: 'Late', ordinal: 2 });
      contents.runAfter = feed!.transcript.state.seq;
    });
    await sleep(400);
    const message = { role: 'user', content: [{ type: 'text', text: 'Late' }] };
    await conversation.backend.server.client.conversations.sendEvent(conversation.id, message, { run: false });
    await conversation.settled();
    assert.deepEqual((await textsOf(conversation, 'user')).slice(1), ['Late']);
    assert.deepEqual(await textsOf(conversation, 'agent'), ['One.', 'Two.']);
  });

  it('shows a request again when its denial never reached the server', async () => {
    const { conversation } = await startTask(window, () => [runCommand('touch made'), { text: 'Fine.' }], {
      approvals: 'always',
    });
    await conversation.settled();
    const { request } = conversation.summary;
    // What a window leaves that dies between noting the run that it owes and denying.
    const { outbox, feed } = conversation.session;
    await outbox.update((contents) => (contents.runAfter = feed!.transcript.state.seq));
    await until(() => conversation.summary.status === 'waiting', 'the request');
    await conversation.answer(request!.id, { allow: false });
    assert.equal(await conversation.settled(), 'idle');
  });

  it('runs under the new mode when a message follows the change at once', async () => {
    const steps = () => [{ text: 'One.' }, runCommand('touch made'), { text: 'Two.' }];
    const { conversation, repository } = await startTask(window, steps, { approvals: 'never' });
    await conversation.settled();
    const { session } = conversation;
    const tag = session.tag.bind(session);
    let sent = Promise.resolve();
    // The message is on its way before the mode is stored.
    session.tag = async (change) => {
      sent = conversation.send({ text: 'Go on' });
      await Promise.race([sent, sleep(HEAD_START_MS)]);
      await tag(change);
    };
    await conversation.mark({ approvals: 'always' });
    await sent;
    assert.equal(await conversation.settled(), 'waiting');
    assert.equal(repository.has('made'), false);
    await conversation.stop();
  });
});
