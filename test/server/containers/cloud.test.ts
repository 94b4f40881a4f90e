import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deviceSignIn, organisationsOf } from '../../../extension/backends/cloud/client';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { startInCloud } from '../../../extension/conversations/cloud';
import { handOff } from '../../../extension/conversations/hand-off';
import { CloudStandIn } from '../../support/cloud';
import { features } from '../../support/conversations';
import { cleanUps } from '../../support/lifecycle';
import { scriptedModel } from '../../support/model';
import { runCommand } from '../../support/openhands-tools';
import { runPath, scratchHome } from '../../support/scratch';
import { sharedServer } from '../../support/server';
import { MemoryVault } from '../../support/vault';

describe('OpenHands Cloud, against a stand-in', () => {
  const [shell, vault] = [new LocalShell(scratchHome()), new MemoryVault()];
  const repository = { provider: 'github', name: 'acme/shop', branch: 'develop' };
  let standIn: CloudStandIn;
  let window: Awaited<ReturnType<typeof openWindow>>;
  let conversation: Awaited<ReturnType<typeof startInCloud>>;
  const app = () => [...standIn.conversations.values()][0];

  async function openWindow() {
    const backends = createBackends({ shell, vault, root: runPath('ROOT') });
    cleanUps.suite.add(() => backends.dispose());
    return { ...(await features({ backends, shell })), cloud: backends.cloud! };
  }

  before(async () => {
    standIn = await new CloudStandIn((await sharedServer()).address).listen();
    window = await openWindow();
  });
  after(() => standIn?.close());

  it('saves nothing after a denied sign-in, a wrong key, or an address in plain HTTP', async () => {
    await assert.rejects(
      deviceSignIn(standIn.url, () => (standIn.verdict = 'access_denied')),
      /was denied/,
    );
    await assert.rejects(window.cloud.signIn({ url: standIn.url, key: 'dummy-wrong-key' }), { code: 'key-refused' });
    await assert.rejects(window.cloud.signIn({ url: 'http://cloud.invalid', key: standIn.key }), {
      code: 'plain-http',
    });
    assert.equal(await window.cloud.login(), undefined);
  });

  it('signs in by a device code, for an organisation, and keeps the key in the vault alone', async () => {
    const key = await deviceSignIn(`${standIn.url}/ `, (code, page) => {
      assert.deepEqual([code, page], ['ABCD-1234', `${standIn.url}/verify?user_code=ABCD-1234`]);
      standIn.verdict = 'confirmed';
    });
    const organisations = await organisationsOf({ url: standIn.url, key });
    assert.deepEqual(
      organisations.map(({ id }) => id),
      ['acme', 'me'],
    );
    await window.cloud.signIn({ url: standIn.url, key, organisation: 'acme' });
    assert.equal(standIn.requests.at(-1), 'GET /api/v1/app-conversations/search acme');
    assert.equal((await window.cloud.login())!.key, standIn.key);
    assert.ok(!readFileSync(join(shell.home, 'cloud.json'), 'utf8').includes(standIn.key));
  });

  it('says why a sandbox could not start', async () => {
    const task = { prompt: 'Fix it', repository: { ...repository, name: 'acme/missing' } };
    await assert.rejects(
      startInCloud(window.conversations, window.cloud, task),
      /could not start: Repository not found/,
    );
    assert.deepEqual(window.conversations.summaries(), []);
  });

  it('starts on a branch of a repository, asks for approval, and reviews the sandbox’s disk', async () => {
    const script = (await scriptedModel()).script(runCommand('echo made > made.txt'), { text: 'Made it.' });
    const steps: string[] = [];
    const task = { prompt: script.prompt('Make a file'), repository, approvals: 'always' } as const;
    conversation = await startInCloud(window.conversations, window.cloud, task, { report: (step) => steps.push(step) });
    assert.deepEqual([app().selected_repository, app().selected_branch], ['acme/shop', 'develop']);
    assert.equal(steps[0], 'Cloning the repository…');
    assert.equal(await conversation.settled(), 'waiting');
    await conversation.answer(conversation.summary.request!.id, { allow: true });
    assert.equal(await conversation.settled(), 'idle');
    assert.deepEqual(
      (await (await conversation.checkout())!.changes()).map(({ path }) => path),
      ['made.txt'],
    );
    assert.deepEqual(
      window.conversations.summaries().map(({ id }) => id),
      [conversation.id],
    );
    assert.ok(!readFileSync(join(shell.home, 'cloud.json'), 'utf8').includes(app().session_api_key!));
  });

  it('is read in a new window while paused, and resumed by the next message', async () => {
    await conversation.backend.pause();
    await window.close();
    window.backends.dispose();
    window = await openWindow();
    await window.cloud.refresh();
    conversation = window.conversations.get(conversation.id);
    assert.match(await conversation.markdown(), /Made it\./);
    assert.equal(app().sandbox_status, 'PAUSED');

    await conversation.send({ text: (await scriptedModel()).script({ text: 'Back again.' }).prompt() });
    assert.equal(await conversation.settled(), 'idle');
    assert.match(await conversation.markdown(), /Back again\./);
  });

  it('is never given to an agent of this machine, and so gets none of its keys', async () => {
    await conversation.session.tag({ agent: 'OpenHands' });
    assert.equal(conversation.summary.agent, 'OpenHands Cloud');
    const handing = handOff(window.conversations, conversation, { agent: 'OpenHands', purpose: 'review' });
    await assert.rejects(handing, /serves one conversation/);
  });

  it('gives a public link, and takes it back', async () => {
    assert.equal(await conversation.backend.setPublic(true), `${standIn.url}/shared/conversations/${app().id}`);
    assert.equal(app().public, true);
    await conversation.backend.setPublic(false);
    assert.equal(app().public, false);
  });

  it('is not deleted while it holds changes that exist nowhere else', async () => {
    await assert.rejects(window.conversations.delete(conversation.id), /exist only in its sandbox/);
    assert.equal(standIn.conversations.size, 1);
  });

  it('lists a conversation that was started elsewhere, says that its sandbox has expired, and deletes it', async () => {
    const id = '0123456789abcdef0123456789abcdef';
    standIn.conversations.set(id, { ...app(), id, title: 'From the web', sandbox_status: 'MISSING' });
    await window.cloud.refresh();
    const foreign = window.conversations.get('01234567-89ab-cdef-0123-456789abcdef');
    assert.equal(foreign.summary.title, 'From the web');
    await assert.rejects(foreign.send({ text: 'Hello' }), /has failed or expired/);
    await window.conversations.delete(foreign.id);
    assert.deepEqual([standIn.conversations.has(id), window.conversations.summaries().length], [false, 1]);
  });

  it('offers to sign in again when the key is revoked, and forgets everything at sign-out', async () => {
    standIn.key = 'dummy-other-key';
    await assert.rejects(window.cloud.refresh(), ({ fix }) => fix.command === 'agentCanvas.signInToCloud');
    await window.cloud.signOut();
    assert.deepEqual([window.conversations.summaries(), await vault.get('cloud.key')], [[], undefined]);
    assert.equal(standIn.conversations.size, 1);
  });
});
