import assert from 'node:assert/strict';
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { layoutOf } from '../../../extension/backends/managed/layout';
import { Feed } from '../../../extension/conversations/feed';
import { features } from '../../support/conversations';
import { createFile, runCommand } from '../../support/openhands-tools';
import { rowsOf, startTask } from './setup';

describe('Indexing', () => {
  let window;
  let conversation;
  let follow;

  before(async () => {
    window = await features();
    const steps = (repository) => [
      runCommand('echo olá'),
      createFile(repository.path('b.txt'), 'two\n'),
      { text: 'Done.' },
    ];
    ({ conversation } = await startTask(window, steps, { approvals: 'never' }));
    await conversation.settled();
  });
  afterEach(() => mock.restoreAll());

  async function rowsOfNewFeed() {
    const { id, backend, session } = conversation;
    follow = mock.method(backend.server, 'follow');
    const feed = new Feed({ id, backend, rules: session.rules });
    await feed.sync(backend.server);
    feed.dispose();
    return JSON.stringify(feed.transcript.slice(0));
  }

  it('reads the same rows from the managed server’s files as from its socket', async () => {
    assert.equal(await rowsOfNewFeed(), JSON.stringify(await rowsOf(conversation)));
    assert.equal(follow.mock.calls.filter(({ arguments: [id] }) => id === conversation.id).length, 0);
  });

  it('asks the server when a file is half written', async () => {
    const folder = join(layoutOf(window.shell.home).server, 'conversations', conversation.id.replaceAll('-', ''));
    const [file] = globSync(join(folder, 'events', 'event-00001-*.json'));
    const whole = readFileSync(file);
    writeFileSync(file, whole.subarray(0, 20));
    try {
      await rowsOfNewFeed();
      assert.equal(follow.mock.calls.filter(({ arguments: [id] }) => id === conversation.id).length, 1);
    } finally {
      writeFileSync(file, whole);
    }
  });
});
