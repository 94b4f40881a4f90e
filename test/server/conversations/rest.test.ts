import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { Catalog } from '../../../extension/conversations/catalog';
import { toListing } from '../../../extension/conversations/listing';
import { features } from '../../support/conversations';
import { Relay } from '../../support/relay';
import { runPath, scratchFolder } from '../../support/scratch';
import { sharedServer } from '../../support/server';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';
import { startTask } from './setup';

describe('A window that stays open', () => {
  const three = [];
  before(async () => {
    const window = await features();
    while (three.length < 3) three.push((await startTask(window, () => [{ text: 'Hello.' }])).conversation);
    for (const conversation of three) await conversation.settled();
  });

  it('holds no more sockets or memory after 200 more switches of conversation', async () => {
    setFlagsFromString('--expose-gc');
    const collect = runInNewContext('gc');
    const useAfter = async (switches) => {
      for (let index = 0; index < switches; index++) {
        const conversation = three[index % three.length];
        const held = [conversation.follow(), conversation.onDidChange(() => {})];
        await conversation.rows();
        for (const one of held) one.dispose();
      }
      collect();
      const sockets = process.getActiveResourcesInfo().filter((kind) => kind === 'TCPSocketWrap').length;
      return { sockets, heap: process.memoryUsage().heapUsed };
    };
    const [before, after] = [await useAfter(30), await useAfter(200)];
    // The indexer may be reading one other conversation.
    assert.ok(after.sockets <= before.sockets + 2, `${before.sockets} sockets became ${after.sockets}`);
    assert.ok(after.heap - before.heap < 2_000_000, `The heap grew by ${after.heap - before.heap} bytes.`);
  });

  it('asks an idle server only for a count and its newest conversation', async () => {
    const { address } = await sharedServer();
    const relay = await Relay.to(address.url);
    const shell = new LocalShell(scratchFolder('home'));
    const backends = createBackends({ shell, root: runPath('ROOT'), vault: new MemoryVault() });
    await backends.attach({ name: 'Idle', url: relay.url, key: address.key });
    const known = new Map();
    const catalog = new Catalog(backends.get('Idle'), {
      known: () => [...known.values()],
      get: (id) => known.get(id),
      put: (info) => known.set(info.id, toListing(info, 'idle').summary),
      remove: (id) => known.delete(id),
    });
    try {
      await catalog.catchUp();
      assert.ok(known.size >= three.length);
      await until(
        () => relay.requests.length > 6 && relay.requests.slice(-4).every((line) => /\/count$|limit=1&/.test(line)),
        'two rounds of two small requests',
      );
    } finally {
      catalog.dispose();
      backends.dispose();
      relay.close();
    }
  });
});
