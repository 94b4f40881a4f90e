import * as l10n from '@vscode/l10n';
import type { Agents } from '../agents/agents';
import type { Backends } from '../backends/backends';
import { CanvasError } from '../common/errors';
import { Lifetime } from '../common/lifetime';
import type { Shell } from '../common/shell';
import type { Vault } from '../common/vault';
import type { Work } from '../common/work';
import type { Conversations } from '../conversations/conversations';
import type {
  Automation,
  AutomationDetail,
  AutomationDraft,
  Listed,
  Run,
  Schedule,
  WebhookTrigger,
} from '../protocol/automations';
import { isOurs } from './definition';
import { checkDraft } from './draft';
import { nextRuns, toListed } from './listed';
import { Overview } from './overview';
import { checkFolder } from './preflight';
import { findRun, logOf, stopForeign } from './runs/control';
import { latestRuns } from './runs/history';
import { Phase } from './runs/phases';
import { ServiceApi } from './service/api';
import type { AutomationRecord } from './service/records';
import { Site, sourceOf } from './site';
import { isSchedule } from './trigger';
import { checkEvents, checkSecret, sampleEvent } from './webhooks';

export const PREVIEWED_RUNS = 5;

export type Trigger = Schedule | (WebhookTrigger & { secret?: string });

interface Uses {
  shell: Shell;
  vault: Vault;
  backends: Backends;
  agents: Agents;
  conversations: Conversations;
}

/** The automations of every backend. All but `overview` and `list` start the backend's service as needed. */
export class Automations extends Lifetime {
  readonly overview: Overview;
  /** What open forms hold, by token. */
  readonly forms = new Map<string, AutomationDraft>();

  constructor(private readonly uses: Uses) {
    super();
    this.overview = this.add(new Overview(uses.shell, uses.backends, uses.conversations));
  }

  async list(language = 'en'): Promise<Listed[]> {
    await this.overview.loaded;
    const conversations = this.uses.conversations.summaries().filter(({ automation }) => automation);
    const sorted = this.overview.all().sort((a, b) => a.name.localeCompare(b.name, language));
    return Promise.all(sorted.map((automation) => toListed(automation, conversations, language)));
  }

  find(id: string): Automation {
    const automation = this.overview.all().find((candidate) => candidate.id === id);
    if (!automation) throw new CanvasError('deleted', l10n.t('This automation no longer exists.'));
    return automation;
  }

  async site(backendName?: string, work?: Work): Promise<Site> {
    const { backends, agents, vault } = this.uses;
    await backends.loaded;
    const backend = backends.get(backendName);
    return new Site(backend, new ServiceApi(await backend.automationService(work)), agents, vault);
  }

  async create(
    input: AutomationDraft & { trigger: Trigger },
    work?: Work,
  ): Promise<{ id: string; webhookUrl?: string }> {
    const draft = await this.check(input, work);
    const secret = checkSecret((input.trigger as { secret?: unknown }).secret);
    const site = await this.site(draft.task.backend, work);
    const record = await site.save(draft, undefined, secret, work);
    const [webhook] = await Promise.all([webhookOf(site, record), this.overview.refresh()]);
    return { id: record.id, ...(webhook && { webhookUrl: site.webhooks.url(webhook) }) };
  }

  update(id: string, input: AutomationDraft, work?: Work): Promise<void> {
    return this.change(id, work, async (site, record) => {
      if (isOurs(record)) await site.save(await this.check(input, work), record, undefined, work);
      else await site.saveForeign(checkDraft(input, await site.draft(record)), record);
    });
  }

  setEnabled(id: string, enabled: boolean, work?: Work): Promise<void> {
    return this.change(id, work, (site, record) => site.setEnabled(record, enabled, work));
  }

  /** Gives the run's id. It works on one that is off, too. */
  runNow(id: string, work?: Work): Promise<string> {
    return this.change(id, work, async (site, record) => {
      await site.refreshAgent(record, work);
      return (await site.api.client.post<{ id: string }>(`/v1/${id}/dispatch`)).id;
    });
  }

  /** Its runs are stopped. Their conversations, and the work in them, stay. */
  delete(id: string, work?: Work): Promise<void> {
    return this.change(id, work, async (site, record) => {
      await site.setEnabled(record, false);
      await Promise.all((await site.api.running(id)).map((run) => this.stop(site, record, run.id)));
      await site.remove(record);
    });
  }

  cancel(id: string, run: string): Promise<void> {
    return this.change(id, undefined, (site, record) => this.stop(site, record, run));
  }

  async detail(id: string): Promise<AutomationDetail> {
    const { site, record } = await this.open(id);
    const [draft, webhook] = await Promise.all([site.draft(record), webhookOf(site, record)]);
    const next = nextRuns({ ...draft, enabled: record.enabled }, PREVIEWED_RUNS);
    if (!webhook || isSchedule(draft.trigger)) return { draft, next };
    const onlyDeliveries = site.api.service.webhookOrigin !== undefined;
    const [url, sample] = [site.webhooks.url(webhook), sampleEvent(draft.trigger)];
    return { draft, next, webhook: { url, sample, onlyDeliveries, signatureHeader: webhook.signature_header } };
  }

  /** The tarball that it runs. */
  async code(id: string): Promise<Uint8Array> {
    return (await this.open(id)).site.api.code(id);
  }

  /** Newest first. */
  async runs(id: string, count = Infinity): Promise<Run[]> {
    return this.overview.present(await latestRuns((await this.open(id)).site.api, id, count));
  }

  async log(id: string, run: string): Promise<string> {
    const { site } = await this.open(id);
    return logOf(await site.backend.connect(), await findRun(site.api, id, run));
  }

  /** The time limit in minutes, if that run was left waiting without a runner. */
  async limitLeftToUs(id: string, run: string): Promise<number | undefined> {
    const { site, record } = await this.open(id);
    const { current_phase: phase } = await findRun(site.api, id, run);
    return phase === Phase.leftWaiting ? (await site.draft(record)).timeLimit : undefined;
  }

  async webhook(id: string) {
    const { site, record } = await this.open(id);
    const webhook = await webhookOf(site, record);
    if (!webhook) throw new CanvasError('no-webhook', l10n.t('{0} has no webhook of its own.', record.name));
    return {
      secret: () => site.webhooks.secret(webhook),
      rotate: () => site.webhooks.rotate(webhook),
      deliver: (body: string) => site.webhooks.deliver(webhook, body).finally(this.overview.refresh),
    };
  }

  /** Refuses what it can before any server starts. */
  private async check(input: AutomationDraft, work?: Work): Promise<AutomationDraft> {
    const { backends, agents } = this.uses;
    const draft = checkDraft(input);
    if (!isSchedule(draft.trigger)) checkEvents(draft.trigger);
    const { where = 'worktree', approvals = where === 'container' ? 'never' : 'risky' } = draft.task;
    const task = { ...draft.task, where, approvals };
    await backends.loaded;
    const backend = backends.get(task.backend);
    if (where === 'container' && backend !== backends.managed) {
      const message = l10n.t('An automation on {0} cannot start a container. Choose a worktree.', backend.name);
      throw new CanvasError('bad-automation', message);
    }
    await checkFolder(await backend.shell(), task);
    await agents.resolve(task.agent, backend);
    if (where === 'container') await backends.containers.prepare(work);
    return { ...draft, task };
  }

  /** The service's cancel changes only its record. A runner that sees it stops too, and clears up. */
  private async stop(site: Site, record: AutomationRecord, run: string): Promise<void> {
    const { conversations } = this.uses;
    await site.api.cancel(run);
    if (!isOurs(record)) return stopForeign(await site.backend.connect(), await findRun(site.api, record.id, run));
    if (conversations.summary(run)) await conversations.get(run).stop();
  }

  private async open(id: string, work?: Work) {
    await this.overview.loaded;
    const site = await this.site(this.find(id).backend, work);
    return { site, record: await site.api.get(id) };
  }

  private async change<T>(
    id: string,
    work: Work | undefined,
    step: (site: Site, record: AutomationRecord) => Promise<T>,
  ): Promise<T> {
    try {
      const { site, record } = await this.open(id, work);
      return await step(site, record);
    } finally {
      await this.overview.refresh();
    }
  }
}

async function webhookOf({ api }: Site, record: AutomationRecord) {
  const source = sourceOf(record);
  return source ? api.webhook(source) : undefined;
}
