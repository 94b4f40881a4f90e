import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { GitSyncing } from '../../../extension/automations/git-sync';
import { builtInTemplates } from '../../../extension/automations/templates/built-in';
import { sign } from '../../../extension/automations/signature';
import { sampleEvent } from '../../../extension/automations/webhooks';
import { AcpAgent } from '../../support/acp-agent';
import { createRepository, Repository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { deliver, NEVER_SOON, openWindow, SECRET, type Window } from './setup';

describe('Managing automations', function () {
  // The first test also starts a server and the automation service.
  this.timeout(240_000);
  let window: Window;
  const task = { prompt: 'Do it', agent: { command: new AcpAgent().command } };
  before(async () => void (window = await openWindow()));
  afterEach(() => window.deleteAll());
  after(() => window.close());

  async function leftOnTheService() {
    const { api } = await window.automations.site();
    const total = async (path: string) => (await api.client.get<{ total: number }>(path)).total;
    return Promise.all(['/v1', '/v1/webhooks', '/v1/uploads'].map(total));
  }

  it('takes GitHub’s deliveries as they come, once each, and only with the right signature', async () => {
    const trigger = {
      webhook: 'github',
      secret: `${SECRET}\n`,
      events: ['Issues'],
      filter: "issue.title != 'spam'",
    } as const;
    const { url } = await window.automate(task, { ...trigger, events: [...trigger.events] });
    const issue = { action: 'opened', issue: { title: 'Olá + 100%' } };
    const id = randomUUID();
    assert.equal((await deliver(url, 'ping', { zen: 'Keep it simple.', hook_id: 1 })).matched, 0);
    for (const form of [false, true])
      assert.equal((await deliver(url, 'issues', issue, { secret: 'another-secret', form })).status, 401);
    assert.equal((await deliver(url, 'issues', { ...issue, issue: { title: 'spam' } })).matched, 0);
    assert.equal((await deliver(url, 'issue_comment', { ...issue, comment: { body: 'Hi' } })).matched, 0);
    assert.equal((await deliver(url, 'issues', issue, { id, form: true })).matched, 1);
    assert.equal((await deliver(url, 'issues', issue, { id })).matched, 0);
  });

  it('refuses an event that would hang its run, and offers nothing but deliveries on the webhook’s port', async () => {
    const { id, url } = await window.automate(task, { webhook: 'github', secret: SECRET });
    // The second is small as sent, and too large as the service writes it.
    for (const body of ['x'.repeat(2_000_000), 'é'.repeat(30_000)]) {
      const { status, detail } = await deliver(url, 'issues', { issue: { body } });
      assert.deepEqual([status, /too large/.test(detail!)], [413, true]);
    }
    const { origin } = (await window.automations.site()).api.service;
    assert.equal(
      (await deliver(origin + new URL(url).pathname, 'issues', { issue: { body: 'x'.repeat(140_000) } })).status,
      400,
    );
    assert.equal((await deliver(url, 'issues', [])).status, 400);
    assert.equal((await fetch(new URL('/api/automation/health', url))).status, 404);
    assert.deepEqual(await window.automations.runs(id), []);

    await deliver(url, 'issues', { issue: { body: "'".repeat(109_000) } });
    await window.runsReach(id, 'succeeded');
  });

  it('rotates a secret, and keeps the address through an edit', async () => {
    const { id, url } = await window.automate(task, { webhook: 'generic', secret: SECRET, filter: 'go' });
    const post = async (secret: string) =>
      (
        await fetch(url, {
          method: 'POST',
          body: '{}',
          headers: { 'X-Signature-256': sign(Buffer.from('{}'), secret) },
        })
      ).status;
    assert.equal(await post(SECRET), 200);
    const webhook = await window.automations.webhook(id);
    await webhook.rotate();
    const { draft } = await window.automations.detail(id);
    await window.automations.update(id, { ...draft, name: 'Renamed', task: { ...draft.task, prompt: 'Ação\nmore' } });
    assert.deepEqual([await post(SECRET), await post(await webhook.secret())], [401, 200]);
    assert.equal((await window.automations.detail(id)).draft.task.prompt, 'Ação\nmore');
    assert.equal(await webhook.deliver('{"go": false}'), false);
    await assert.rejects(webhook.deliver('{go}'), /cannot be sent/);
  });

  it('matches the sample event of every template that listens to GitHub', async () => {
    for (const { trigger } of builtInTemplates().map(({ draft }) => draft)) {
      if (!('webhook' in trigger)) continue;
      const { id } = await window.automate(task, trigger);
      assert.ok(await (await window.automations.webhook(id)).deliver(sampleEvent(trigger)), JSON.stringify(trigger));
      await window.automations.delete(id);
    }
  });

  it('refuses a bad automation with its cause, and leaves nothing behind', async () => {
    const before = await leftOnTheService();
    const hook = (filter: string) => ({ webhook: 'github', filter }) as const;
    await assert.rejects(window.automate(task, { cron: '61 * * * *' }), /61/);
    await assert.rejects(
      window.automate(task, { ...NEVER_SOON, timezone: 'Mars/Olympus' }),
      /Mars\/Olympus.*not a time zone/,
    );
    await assert.rejects(window.automate(task, hook('action ==')), /filter cannot be used/);
    await assert.rejects(window.automate(task, hook('action == "opened"')), /Write text as 'opened'/);
    await assert.rejects(window.automate(task, hook("includes(title, 'a')")), /no function “includes”/);
    await assert.rejects(window.automate(task, { webhook: 'github', secret: 'short' }), /from 8 to 255/);
    await assert.rejects(window.automate({ ...task, folder: join(scratchFolder(), 'gone') }), /gone does not exist/);
    await assert.rejects(window.automate({ ...task, folder: scratchFolder() }), /not a git repository/);
    await assert.rejects(window.automate({ ...task, base: 'nowhere' }), /no branch or commit/);
    await assert.rejects(window.automate({ ...task, agent: 'Nobody' }, hook('action')), /Nobody/);
    assert.deepEqual(await leftOnTheService(), before);

    await window.automations.delete((await window.automate(task, hook('action'))).id);
    assert.deepEqual(await leftOnTheService(), before);
  });

  it('edits an automation of OpenHands Agent Canvas without touching the rest of it', async () => {
    const { api } = await window.automations.site();
    const trigger = {
      type: 'event',
      source: 'github',
      on: 'issues',
      destination: 'continue_conversation',
      subject_key_expr: 'issue.id',
    };
    const preset = {
      name: 'Theirs',
      prompt: 'Triage',
      trigger,
      repos: [{ url: 'https://example.com/a.git', provider: 'github' }],
      timeout: 90,
      keep_alive: true,
    };
    const { id } = await api.client.post<{ id: string }>('/v1/preset/prompt', preset);
    const untouched = async () => ({
      ...(await api.get(id)),
      name: '',
      prompt: '',
      tarball_path: '',
      preset_metadata: '',
      updated_at: '',
      last_polled_at: '',
    });
    const before = await untouched();
    await window.automations.overview.refresh();
    assert.ok(window.automations.find(id).foreign);

    const { draft } = await window.automations.detail(id);
    await window.automations.update(id, { ...draft, name: 'Edited', task: { ...draft.task, prompt: 'Triage kindly' } });
    assert.deepEqual(await untouched(), before);
    assert.match(gunzipSync(await api.code(id)).toString(), /example\.com\/a\.git/);
    assert.deepEqual([window.automations.find(id).name, (await api.get(id)).prompt], ['Edited', 'Triage kindly']);
  });

  it('syncs with git, with no key in it, and takes in an edit that is pushed', async () => {
    const remote = new Repository(scratchFolder('remote'));
    remote.git('clone', '--bare', createRepository().root, '.');
    await window.agents.secrets.save({ name: 'TOKEN', value: 'dummy-agent-token' });
    const agent = (
      await window.agents.profiles.save({ name: 'Keyed', command: task.agent.command, secrets: ['TOKEN'] })
    ).name;
    const { id } = await window.automate({ ...task, agent }, { webhook: 'github', secret: SECRET }, { name: 'Synced' });
    const syncing = new GitSyncing((await window.automations.site()).api);
    const settings = {
      enabled: true,
      repository: `file://${remote.root}`,
      branch: 'main',
      folder: 'automations',
      everyMinutes: 0,
    };
    await assert.rejects(
      syncing.configure({ ...settings, repository: `${settings.repository}-gone` }),
      /cannot be reached/,
    );
    await syncing.configure(settings);
    try {
      await syncing.syncNow();
      const clone = new Repository(scratchFolder('clone'));
      clone.git('clone', remote.root, '.');
      const prompt = 'automations/synced/tarball/prompt.md';
      assert.ok(existsSync(clone.path(prompt)), JSON.stringify(await syncing.status()));
      assert.doesNotMatch(clone.git('log', '--patch'), new RegExp(`${SECRET}|dummy-agent-token`));

      clone.commit({ [prompt]: '\uFEFFEdited in git\r\n' });
      clone.git('push');
      await syncing.syncNow();
      assert.equal((await window.automations.detail(id)).draft.task.prompt, 'Edited in git');
    } finally {
      await syncing.configure({ ...settings, enabled: false });
    }
  });
});
