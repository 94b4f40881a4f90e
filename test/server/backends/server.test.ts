import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { createBackends } from '../../../extension/backends/create';
import type { Connection } from '../../../extension/backends/server/connection';
import { LocalShell } from '../../../extension/common/local-shell';
import { rawConversation } from '../../support/raw-conversation';
import { runPath } from '../../support/scratch';
import { sharedServer } from '../../support/server';
import { until } from '../../support/until';

describe('the managed server', () => {
  const shell = new LocalShell();
  let server: Connection;
  before(async () => (server = (await sharedServer()) as Connection));

  it('is adopted by another window, which hears of each conversation that is made, written to and deleted', async () => {
    const other = createBackends({ shell, root: runPath('ROOT') });
    try {
      const adopted = await until(() => other.managed.server);
      const heard: unknown[] = [];
      adopted.onDidChangeConversations((id) => heard.push(id));
      const { id, say } = await rawConversation(server);
      for (const change of [
        async () => {},
        () => say('Hello'),
        () => server.client.conversations.deleteConversation(id),
      ]) {
        await change();
        await until(() => heard.splice(0).includes(id));
      }
      assert.deepEqual(adopted.address, server.address);
    } finally {
      other.dispose();
    }
  });

  it('does not make a repository of a plain folder', async () => {
    const { folder, say } = await rawConversation(server);
    await say('Hello');
    assert.equal(existsSync(join(folder, '.git')), false);
  });

  it('keeps its keys out of arguments, environments, the log and files that others can read', async () => {
    const record = join(shell.home, 'server', 'encryption-key.json');
    const keys = [server.address.key, JSON.parse(readFileSync(record, 'utf8')).data.key];
    const { stdout } = await server.client.bash.executeCommand(`env; cat /proc/$PPID/environ; ps -eww -o args`);
    const visible = stdout + readFileSync(join(shell.home, 'logs', 'server.log'), 'utf8');
    assert.match(visible, /DO_NOT_TRACK=1/);
    for (const key of keys) assert.ok(!visible.includes(key));
    assert.equal(existsSync(join(shell.home, 'server', 'config.json')), false);
    for (const file of [record, join(shell.home, 'run', 'supervisor.json')])
      assert.equal(statSync(file).mode & 0o77, 0);
  });

  it('turns a refusal into an error with its status and reason, and without the request that it echoes', async () => {
    const error = await server.client
      .post('/api/conversations', { workspace: 7, note: 'dummy-echoed-key' })
      .catch((failure) => failure);
    assert.equal(error.code, 'http-422');
    assert.match(error.message, /422: .+/);
    assert.ok(!inspect(error.message).includes('dummy-echoed-key'));
    await assert.rejects(server.client.conversations.getConversation(crypto.randomUUID()), { code: 'http-404' });
  });

  it('serves a companion that is given its address', async () => {
    const beside = createBackends({ shell, beside: server.address });
    const companion = await beside.managed.connect();
    beside.dispose();
    assert.equal(companion.version, server.version);
    assert.deepEqual(await companion.companion('gate'), [join(shell.home, 'companions', 'launch'), 'gate']);
  });
});
