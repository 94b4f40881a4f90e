import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { Checkouts } from '../../../extension/checkouts/checkouts';
import type { Conversation } from '../../../extension/conversations/conversation';
import { AcpAgent } from '../../support/acp-agent';
import { Relay } from '../../support/relay';
import { createRepository } from '../../support/repository';
import { until } from '../../support/until';
import { container, hiddenDisk, managed, overSsh, remoteBackends, type Place } from './places';

const MAKE_REPOSITORY = `mkdir -p "$1"; cd "$1"; git init -q; printf 'one\\n' > a.txt; git add .
git -c user.name=Test -c user.email=test@example.invalid commit -qm Start`;

interface Scene<P> {
  place: P;
  agent: AcpAgent;
  conversation: Conversation;
}

/** The same story, wherever the agent runs. `more` adds tests that go on from its end. */
function story<P extends Place>(
  name: string,
  arrange: (agent: AcpAgent) => Promise<P>,
  more?: (scene: () => Scene<P>) => void,
) {
  describe(`a conversation ${name}`, function () {
    this.timeout(300_000);
    const agent = new AcpAgent();
    let place: P;
    let conversation: Conversation;
    let folder: string;
    const shell = () => place.window.backends.get(place.task.backend).shell();
    const read = async (base: string, file: string) => (await (await shell()).readFile(`${base}/${file}`))?.toString();
    const inCheckout = (file: string) => read(conversation.summary.directory, file);
    const checkout = async () => (await conversation.checkout())!;
    const changed = async () => (await (await checkout()).changes()).map(({ path }) => path);

    before(async () => {
      place = await arrange(agent);
      const machine = await shell();
      folder = machine.path.join(machine.home, '..', `projeto ação ${crypto.randomUUID()}`);
      assert.equal((await machine.run(['sh', '-ec', MAKE_REPOSITORY, 'sh', folder])).stderr, '');
    });

    it('starts, and runs nothing until it is approved', async () => {
      const prompt = agent.prompt(
        'Change it',
        { run: 'echo two >> a.txt; echo extra > b.txt' },
        { hold: 'midway' },
        { say: 'Changed both.' },
      );
      conversation = await place.window.conversations.start({
        ...place.task,
        folder,
        agent,
        prompt,
        approvals: 'always',
      });
      assert.equal(await conversation.settled(), 'waiting');
      assert.match(conversation.summary.request!.title, /echo two/);
      assert.equal(await inCheckout('b.txt'), undefined);
    });

    it('finishes the turn once approved, even if the connection is cut meanwhile', async () => {
      await conversation.answer(conversation.summary.request!.id, { allow: true });
      await until(() => agent.reached('midway'), 'the middle of the turn');
      const { backend } = conversation;
      const before = backend.server;
      place.cut?.();
      agent.release('midway');
      if (place.cut) await until(() => backend.server && backend.server !== before, 'the tunnel to come back');
      assert.equal(await conversation.settled(), 'idle');
      assert.equal((await conversation.markdown()).match(/Changed both\./g)?.length, 1);
      assert.equal(agent.prompts.length, 1);
    });

    it('lists what changed on the disk, and rejects one file', async () => {
      assert.deepEqual(await changed(), ['a.txt', 'b.txt']);
      await (await checkout()).reject('b.txt');
      assert.deepEqual([await changed(), await inCheckout('b.txt')], [['a.txt'], undefined]);
    });

    it('rewinds the files and the chat of a second turn', async () => {
      await conversation.send({ text: agent.prompt('Spoil it', { write: 'a.txt', text: 'spoilt\n', ask: false }) });
      assert.equal(await conversation.settled(), 'idle');
      assert.equal(await inCheckout('a.txt'), 'spoilt\n');
      await conversation.rewind(2);
      assert.equal(await inCheckout('a.txt'), 'one\ntwo\n');
      assert.doesNotMatch(await conversation.markdown(), /Spoil it/);
    });

    it('has a terminal in its checkout', async () => {
      const output = await place.type(conversation.backend, conversation.summary.directory, 'tr a-z A-Z < a.txt');
      assert.match(output, /ONE\s+TWO/);
    });

    more?.(() => ({ place, agent, conversation }));

    it('lands what was not rejected, and only then changes the user’s folder', async () => {
      assert.equal(await read(folder, 'a.txt'), 'one\n');
      await conversation.send({ text: agent.prompt('Add one', { write: 'c.txt', text: 'new\n', ask: false }) });
      assert.equal(await conversation.settled(), 'idle');
      assert.deepEqual(await (await checkout()).land(), { conflicts: [] });
      const landed = await Promise.all(['a.txt', 'b.txt', 'c.txt'].map((file) => read(folder, file)));
      assert.deepEqual(landed, ['one\ntwo\n', undefined, 'new\n']);
      assert.deepEqual(await place.window.conversations.delete(conversation.id), { keptOn: undefined });
    });
  });
}

story('on the managed backend', managed);
story('in a container', container);
story('through an SSH tunnel', overSsh);
story('on a server whose disk this machine cannot see', hiddenDisk, (scene) => {
  it('lists its changes in at most three round trips over a slow line', async () => {
    const { place, conversation } = scene();
    assert.equal(existsSync(conversation.summary.directory), false);
    const relay = await Relay.to(place.server.url);
    const { backends } = remoteBackends();
    try {
      await backends.attach({ name: 'Slow', url: relay.url, key: place.server.key });
      const shell = await backends.get('Slow').shell();
      relay.latencyMs = 150;
      relay.requests.length = 0;
      const changes = await (await new Checkouts().open(shell, conversation.id)).changes();
      assert.deepEqual(
        changes.map(({ path, hunks }) => [path, hunks.length]),
        [['a.txt', 1]],
      );
      const trips = relay.requests.filter((request) => !request.includes('/api/conversations/'));
      assert.ok(trips.length <= 3, trips.join('\n'));
    } finally {
      backends.dispose();
      relay.close();
    }
  });

  it('lands in a copy of the repository on this machine', async () => {
    const { place, agent, conversation } = scene();
    const local = createRepository({ 'a.txt': 'one\n' });
    const prompt = agent.prompt('Add one', { write: 'far.txt', text: 'far\n', ask: false });
    const other = await place.window.conversations.start({
      ...place.task,
      folder: conversation.summary.folder,
      agent,
      prompt,
    });
    assert.equal(await other.settled(), 'idle');
    assert.deepEqual((await (await other.checkout())!.landIn(place.window.shell, local.root)).conflicts, []);
    assert.equal(local.read('far.txt'), 'far\n');
  });
});
