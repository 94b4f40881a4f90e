// One window, as a process that can be killed. It answers its parent's calls.
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createBirpc } from 'birpc';
import { Agents } from '../../../extension/agents/agents';
import { createBackends } from '../../../extension/backends/create';
import { messageOf } from '../../../extension/common/errors';
import { LocalShell } from '../../../extension/common/local-shell';
import { features } from '../conversations';

const shell = new LocalShell();
const backends = createBackends({ shell, root: process.argv[3] });
// Like the editor's own, this secret storage outlasts the window and lies on another disk.
const secrets = new LocalShell(process.argv[2]);
const fileOf = (key) => join(secrets.home, encodeURIComponent(key));
const vault = {
  get: async (key) => (await secrets.readFile(fileOf(key)))?.toString(),
  store: (key, value) => secrets.writeFile(fileOf(key), value),
  delete: (key) => secrets.remove(fileOf(key)),
};
const agents = new Agents({ shell, backends, vault });
const ready = features({ shell, backends, agents });
const get = async (id) => (await ready).conversations.get(id);
const checkout = async (id) => (await get(id)).checkout();

const calls = {
  addModel: ({ apiKey, ...model }) => agents.savedModels.save({ ...model, keys: { api_key: apiKey } }),
  start: async (task) => (await (await ready).conversations.start(task)).id,
  send: async (id, text) => (await get(id)).send({ text }),
  answer: async (id, request, allow) => (await get(id)).answer(request, { allow }),
  stop: async (id) => (await get(id)).stop(),
  rewind: async (id, turn) => (await get(id)).rewind(turn),
  undoRewind: async (id) => (await get(id)).undoRewind(),
  retry: async (id, { id: message, text }) => (await get(id)).editQueued(message, text),
  land: async (id) => (await checkout(id)).land(),
  async reject(id) {
    const [change] = await (await checkout(id)).changes();
    if (change) await (await checkout(id)).reject(change.path);
  },
  async settled(id) {
    const conversation = await get(id);
    await conversation.settled();
    const turn = (await conversation.rows()).rows.at(-1)?.turn ?? 0;
    return { ...conversation.detail, turn };
  },
  async describe(id) {
    const { feed, outbox, backend, listing } = (await get(id)).session;
    const { state } = feed?.transcript ?? {};
    return JSON.stringify([listing.summary.status, backend.state.name, feed?.live, state, outbox.contents]);
  },
  /** What the server has logged, rewound turns included. */
  async messages(id) {
    const { conversations } = (await backends.managed.connect()).client;
    const texts = [];
    let page_id;
    do {
      const page = await conversations.searchEvents(id, { kind: 'MessageEvent', source: 'user', limit: 100, page_id });
      texts.push(...page.items.map((event) => event.llm_message.content[0].text));
      page_id = page.next_page_id;
    } while (page_id);
    return texts;
  },
  cutSockets() {
    for (const handle of process._getActiveHandles())
      if (handle instanceof Socket && handle.remotePort) handle.resetAndDestroy();
  },
  shutDown: () => backends.managed.stop(),
};

createBirpc(calls, {
  post: (message) => process.send({ ...message, e: message.e && `${message.e.code}: ${messageOf(message.e)}` }),
  on: (receive) => process.on('message', receive),
});
process.on('disconnect', () => process.exit());
