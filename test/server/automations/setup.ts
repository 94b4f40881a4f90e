import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Automations, type Trigger } from '../../../extension/automations/automations';
import { pack, unpack } from '../../../extension/automations/definition';
import { sign } from '../../../extension/automations/signature';
import { Agents } from '../../../extension/agents/agents';
import { createBackends } from '../../../extension/backends/create';
import { layoutOf } from '../../../extension/backends/managed/layout';
import { LocalShell } from '../../../extension/common/local-shell';
import type { AutomationDraft, RunStatus } from '../../../extension/protocol/automations';
import type { Task } from '../../../extension/protocol/conversation';
import { features } from '../../support/conversations';
import { shared } from '../../support/lifecycle';
import { createRepository } from '../../support/repository';
import { runPath, scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';

export const SECRET = 'a-webhook-secret';
/** It does not come while the tests run. */
export const NEVER_SOON = { cron: '0 0 29 2 *' };

/** A user with no model key, whose home has a space and an accent in its path, and a server that is theirs alone. */
const user = shared(
  async () => {
    const home = scratchFolder('João Silva');
    symlinkSync(join(runPath('CACHE'), 'installs'), join(home, 'installs'), 'junction');
    return { shell: new LocalShell(home), vault: new MemoryVault(), root: runPath('ROOT') };
  },
  async (options) => {
    const backends = createBackends(options);
    await backends.managed.stop();
    backends.dispose();
  },
);

export type Window = Awaited<ReturnType<typeof openWindow>>;

/** Once all are closed, nothing but the supervisor is connected to the server. */
export async function openWindow() {
  const { shell, vault, root } = await user();
  const backends = createBackends({ shell, vault, root });
  const parts = await features({ shell, backends, agents: new Agents({ shell, backends, vault }) });
  const automations = new Automations({ ...parts, vault });

  return {
    ...parts,
    backends,
    vault,
    automations,
    async close() {
      automations.dispose();
      await parts.close();
      backends.dispose();
    },
    async automate(task: Task, trigger: Trigger = NEVER_SOON, more: Partial<AutomationDraft> = {}) {
      const repository = createRepository();
      const made = await automations.create({
        name: 'Tidy up',
        ...more,
        task: { folder: repository.root, ...task },
        trigger,
      });
      return { id: made.id, url: made.webhookUrl!, repository };
    },
    /** Waits until the automation's runs, oldest first, have these statuses. */
    async runsReach(id: string, ...statuses: RunStatus[]) {
      const probe = async () => {
        const runs = (await automations.runs(id)).toReversed();
        const hasGoneWrong = runs.some(({ status, endedAt }, index) => endedAt && status !== statuses[index]);
        return (hasGoneWrong || String(runs.map(({ status }) => status)) === String(statuses)) && runs;
      };
      const runs = await until(probe, statuses.join());
      assert.deepEqual(
        runs.map(({ status }) => status),
        statuses,
        JSON.stringify(runs),
      );
      return runs;
    },
    conversation: (id: string) => until(() => parts.conversations.get(id), 'the run’s conversation'),
    async deleteAll() {
      await automations.overview.refresh();
      for (const { id } of automations.overview.all()) await automations.delete(id);
    },
    /** Makes the automation as old as if the machine had slept since it was saved. `first` comes before it wakes. */
    async sleep(id: string, days: number, first: () => Promise<void>) {
      const { api, backend } = await automations.site();
      const since = Date.now() - days * 86_400_000;
      const runner = await (await backend.connect()).companion('runner');
      await api.save(
        {},
        await pack({ ...(await unpack(await api.code(id))), since }, runner, shell.home),
        await api.get(id),
      );
      await first();
      await backdate(shell.home, id, since);
    },
  };
}

/** Tells the service that it last ran the automation at that time, and has not looked at it since. */
export async function backdate(home: string, id: string, time: number): Promise<void> {
  const { DatabaseSync } = await import('node:sqlite');
  const database = new DatabaseSync(layoutOf(home).automationDatabase, { timeout: 10_000 });
  database
    .prepare('UPDATE automations SET last_triggered_at = ?, last_polled_at = NULL WHERE id = ?')
    .run(new Date(time).toISOString().replace('T', ' ').replace('Z', '000'), id.replaceAll('-', ''));
  database.close();
}

/** Posts as GitHub does. */
export async function deliver(
  url: string,
  event: string,
  payload: object,
  { secret = SECRET, id = randomUUID(), form = false } = {},
) {
  const json = JSON.stringify(payload);
  const body = form ? new URLSearchParams({ payload: json }).toString() : json;
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'Content-Type': form ? 'application/x-www-form-urlencoded' : 'application/json',
      'X-GitHub-Event': event,
      'X-GitHub-Delivery': id,
      'X-Hub-Signature-256': sign(Buffer.from(body), secret),
    },
    body,
  });
  return {
    status: response.status,
    ...((await response.json()) as { matched?: number; detail?: string; runs_created: string[] }),
  };
}
