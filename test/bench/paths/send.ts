import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { serverInstall, startBareServer } from '../../support/bare-server';
import { features } from '../../support/conversations';
import { scriptedModel } from '../../support/model';
import { Relay } from '../../support/relay';
import { createRepository } from '../../support/repository';
import { runPath, scratchHome } from '../../support/scratch';
import { MemoryVault } from '../../support/vault';
import { calm, medians, record, samples } from '../support/figures';
import { firstCall } from '../support/first-call';

describe('send', () => {
  it('times a message until the model is called, near and far', async () => {
    const server = await startBareServer(await serverInstall());
    const relay = await Relay.to(server.url);
    const shell = new LocalShell(scratchHome());
    const backends = createBackends({ shell, root: runPath('ROOT'), vault: new MemoryVault() });
    const model = await scriptedModel();

    try {
      await backends.attach({ name: 'Distant', url: relay.url, key: server.key });
      const { conversations, close } = await features({ backends, shell });
      const converse = async (backend?: string) => {
        const task = { folder: createRepository().root, backend };
        let conversation;
        await calm();
        const first = await firstCall(
          model,
          async (prompt) => (conversation = await conversations.start({ ...task, prompt })),
        );
        await conversation.settled();
        await calm();
        const next = await firstCall(model, (text) => conversation.send({ text }));
        await conversation.settled();
        return { first, next };
      };

      for (const [setting, backend] of [['local'], ['150 ms away', 'Distant']]) {
        // The first run on a server imports its tools.
        await converse(backend);
        relay.latencyMs = backend ? 150 : 0;
        const { first, next } = medians(await samples(() => converse(backend)));
        record({ path: `New conversation to model call, ${setting}`, ours: first });
        record({ path: `Next message to model call, ${setting}`, ours: next });
      }
      await close();
    } finally {
      await backends.managed.stop();
      backends.dispose();
      relay.close();
      await server.stop();
    }
  }).timeout(900_000);
});
