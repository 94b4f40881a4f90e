import assert from 'node:assert/strict';
import { join } from 'node:path';
import { execa } from 'execa';
import { LocalShell } from '../../../extension/common/local-shell';
import { freePort, serverInstall } from '../../support/bare-server';
import { scratchFolder } from '../../support/scratch';
import { sharedBackends } from '../../support/server';
import { until } from '../../support/until';
import { open } from '../sides/both';
import { Canvas, inCanvas } from '../sides/canvas';
import { canvasStack, serverEnvironment } from '../sides/canvas-stack';
import { indexed, newcomer, Ours, settledIn } from '../sides/ours';
import { apiAt, readEnd } from '../sides/side';
import { calm, medians, record, samples, timed, typical } from '../support/figures';
import { bySize, canvasConversations, history, historyOnDisk, oldest, spare } from '../support/history';
import { memoryOf, processWith } from '../support/processes';
import { expect } from '../support/screen';

const ourMemory = () => memoryOf(processWith(join(new LocalShell().home, 'companions', 'supervisor')));

/** The floor: the Agent Server with nothing around it, on the same history. */
async function bareServer() {
  const [{ python }, port, env] = await Promise.all([serverInstall(), freePort(), serverEnvironment()]);
  const api = apiAt({ url: `http://127.0.0.1:${port}`, key: 'bench-session-key' });
  await calm();
  const began = Date.now();
  const server = execa(python, ['-m', 'openhands.agent_server', '--host', '127.0.0.1', '--port', String(port)], {
    cwd: scratchFolder('bare'),
    env: { ...env, OH_CONVERSATIONS_PATH: canvasConversations(), OH_SESSION_API_KEYS_0: 'bench-session-key' },
    stdio: 'ignore',
    reject: false,
  });
  await until(() => api('GET', '/server_info'), 'the bare server', 180_000);
  const ready = Date.now() - began;
  await readEnd(api, spare[0]);
  await calm();
  const firstRead = await timed(() => readEnd(api, oldest));
  server.kill();
  await server;
  return { ready, firstRead };
}

/** Loading and activating the extension, as the editor itself reports it. */
async function activationMs({ window }: Ours): Promise<number> {
  await window.execute('workbench.action.showRuntimeExtensions');
  const row = window.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: /^\s*Agent Canvas\s*\d/ });
  const reported = await row.locator('.activation-time').innerText();
  await window.execute('workbench.action.closeAllEditors');
  return Number(/(\d+)\s*ms/.exec(reported)![1]);
}

describe('launch', () => {
  it('starts each product, and opens a conversation that it has never read', async () => {
    const { root } = await historyOnDisk();
    const bare = await bareServer();

    const first = await newcomer();
    const painted = await expect(first.chat, first.said(oldest.last));
    await first.startServer();
    const met = Date.now();
    // The library reads the newest first, so the oldest is still unread when the list gets it.
    await first.window.evaluate(async ({ api }, count) => {
      while ((await api.list()).length < count) await new Promise((resolve) => setTimeout(resolve, 20));
    }, history.length);
    assert.equal(indexed(oldest.id), 0);
    const asked = Date.now();
    await first.window.execute('agentCanvas.open', oldest.id);
    const unseen = (await painted()) - asked;
    await settledIn();
    record({ path: 'Index 500 conversations, in the background', ours: Date.now() - met });

    const { managed } = await sharedBackends();
    await managed.stop();
    const views = await samples(async () => {
      await calm();
      const began = Date.now();
      const ours = await Ours.window({ folder: root });
      const editor = Date.now() - began;
      await calm();
      const { composer, list, document } = await ours.reveal();
      const activation = await activationMs(ours);
      await ours.close();
      return {
        composer,
        document,
        activation,
        usable: activation + Math.max(composer, list),
        whole: editor + Math.max(composer, list),
      };
    }, Infinity).then(medians);

    const ours = await Ours.window({ folder: root });
    await ours.reveal();
    assert.equal(await ours.chat.locator('.transcript').count(), 0);
    const ready = await timed(() => ours.startServer());
    await calm(10_000);
    const memory = ourMemory();
    await ours.close();

    // Its first start and its first page fill every cache, and are not timed.
    await inCanvas(async () => {});
    const stack = await canvasStack();
    await stack.stop();
    const tab = await Canvas.tab();
    await calm();
    const began = Date.now();
    await stack.start();
    const peerReady = Date.now() - began;
    const shown = await tab.load();
    const peerUsable = Math.max(shown.composer, shown.list) - began;
    await stack.automationsReady();
    await calm(10_000);
    const peerMemory = memoryOf(stack.pid);
    const peerView = await typical(async () => {
      await tab.page.goto('about:blank');
      await calm();
      const loading = Date.now();
      return (await tab.load()).composer - loading;
    });
    await open(tab, spare[0]);
    const peerUnseen = await open(tab, bySize[10_000][0]);
    await tab.page.close();

    record({ path: 'Launch to composer and list', ours: views.usable, peer: peerUsable, target: 20 });
    record({ path: 'The same, with the start of the editor’s window', ours: views.whole, peer: peerUsable });
    record({ path: 'Activation', ours: views.activation });
    record({ path: 'Launch to a backend that can run', ours: ready, peer: peerReady, target: 2 });
    record({
      path: 'The same, against the floor',
      ours: ready,
      peer: bare.ready,
      against: 'bare server',
      target: 0.91,
    });
    record({ path: 'Idle memory', ours: memory, peer: peerMemory, unit: 'MB', target: 2.3 });
    record({ path: 'View load to composer', ours: views.composer, peer: peerView, target: 4 });
    record({
      path: 'The same, against the editor’s empty page',
      ours: views.composer,
      peer: views.document,
      against: 'empty page',
    });
    record({ path: 'Open 10,000 events never read before', ours: unseen, peer: peerUnseen });
    record({
      path: 'The same, against the server’s first read',
      ours: unseen,
      peer: bare.firstRead,
      against: 'bare server',
      target: 0.87,
    });
  }).timeout(900_000);
});
