import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Agents } from '../agents/agents';
import type { Backend } from '../backends/backend';
import { CanvasError } from '../common/errors';
import { inBackground } from '../common/log';
import type { Vault } from '../common/vault';
import type { Work } from '../common/work';
import type { AutomationDraft } from '../protocol/automations';
import { ENTRYPOINT, isOurs, pack, placeRunner, unpack, type Definition } from './definition';
import { DEFAULT_MINUTES } from './draft';
import { checkFilter } from './preflight';
import type { ServiceApi } from './service/api';
import type { AutomationRecord } from './service/records';
import { fromService, isSchedule, kindOf, toService } from './trigger';
import { Webhooks } from './webhooks';

/** What a runner keeps of its lifetime, to start and to report. */
const SPARE_SECONDS = 60;
const DISCARD_AFTER_MS = 30_000;

export const sourceOf = ({ trigger }: AutomationRecord) => (trigger.type === 'event' ? trigger.source : undefined);

/** Reads and writes the automations of one backend whose service is up. */
export class Site {
  readonly webhooks: Webhooks;

  constructor(
    readonly backend: Backend,
    readonly api: ServiceApi,
    private readonly agents: Agents,
    vault: Vault,
  ) {
    this.webhooks = new Webhooks(api, vault);
  }

  async draft(record: AutomationRecord): Promise<AutomationDraft> {
    const { name, enabled, prompt, timeout } = record;
    const common = { name, enabled, trigger: fromService(record.trigger) };
    const backend = this.backend.id;
    if (!isOurs(record))
      return { ...common, task: { prompt: prompt ?? '', backend }, timeLimit: timeout ? timeout / 60 : undefined };
    const { task, agent, timeLimit } = await this.definition(record);
    // The agent may have been renamed since.
    const current = typeof agent.choice === 'string' && (await this.agents.resolve(agent.choice).catch(() => agent));
    return { ...common, task: { ...task, agent: current ? current.name : task.agent, backend }, timeLimit };
  }

  /** Takes a checked draft. A failure leaves the service as it was. */
  async save(
    draft: AutomationDraft,
    existing?: AutomationRecord,
    secret?: string,
    work?: Work,
  ): Promise<AutomationRecord> {
    const { name, trigger, enabled = true } = draft;
    const oldSource = existing && sourceOf(existing);
    const keepsSource = !isSchedule(trigger) && oldSource !== undefined && kindOf(oldSource) === trigger.webhook;
    const newSource =
      isSchedule(trigger) || keepsSource ? undefined : await this.webhooks.create(trigger.webhook, name, secret);
    let saved: AutomationRecord;
    try {
      const source = newSource ?? oldSource ?? '';
      if (!isSchedule(trigger) && trigger.filter) await checkFilter(this.api, source, trigger.filter);
      const definition = await this.define(draft, work);
      work?.signal?.throwIfAborted();
      const fields = { name, trigger: toService(trigger, source), enabled };
      const goesOn = existing?.enabled && isDeepStrictEqual(fields.trigger, existing.trigger);
      if (goesOn) definition.since = (await this.definition(existing)).since;
      saved = await this.upload(definition, fields, existing);
    } catch (error) {
      if (newSource) await this.webhooks.remove(newSource);
      throw error;
    }
    if (oldSource && !keepsSource) await this.webhooks.remove(oldSource);
    return saved;
  }

  /** Sends only what was changed, so that all that the form does not show stays as it is. */
  async saveForeign(draft: AutomationDraft, existing: AutomationRecord): Promise<AutomationRecord> {
    const { name, task, timeLimit, enabled = true } = draft;
    const trigger = { ...existing.trigger, ...toService(draft.trigger, sourceOf(existing) ?? '') };
    const isSameTrigger = JSON.stringify(draft.trigger) === JSON.stringify(fromService(existing.trigger));
    if (!isSameTrigger && trigger.type === 'event' && trigger.filter)
      await checkFilter(this.api, trigger.source, trigger.filter);
    const wanted = {
      name,
      enabled,
      prompt: existing.prompt && task.prompt !== existing.prompt.trim() ? task.prompt : existing.prompt,
      timeout: timeLimit ? Math.round(timeLimit * 60) : existing.timeout,
      trigger: isSameTrigger ? existing.trigger : trigger,
    };
    const changed = Object.entries(wanted).filter(([field, value]) => value !== existing[field as keyof typeof wanted]);
    return this.api.update(existing.id, Object.fromEntries(changed));
  }

  async setEnabled(record: AutomationRecord, enabled: boolean, work?: Work): Promise<void> {
    if (enabled === record.enabled) return;
    if (!enabled || !isOurs(record)) await this.api.update(record.id, { enabled });
    else await this.save({ ...(await this.draft(record)), enabled }, record, undefined, work);
  }

  /** Another machine knows the agent's settings and keys only as they were last sent. */
  async refreshAgent(record: AutomationRecord, work?: Work): Promise<void> {
    if (!isOurs(record) || this.backend.kind === 'managed') return;
    const definition = await this.definition(record);
    const { agent, task } = definition;
    const prepared = await this.agents.prepare(
      agent.choice,
      await this.backend.connect(work),
      { model: task.model },
      work,
    );
    if (prepared.definitions.revision === agent.definitions.revision) return;
    await this.upload({ ...definition, agent: prepared }, {}, record);
  }

  async remove(record: AutomationRecord): Promise<void> {
    await this.api.remove(`/v1/${record.id}`);
    if (!isOurs(record)) return;
    const source = sourceOf(record);
    await Promise.all([source && this.webhooks.remove(source), this.api.discard(record.tarball_path)]);
  }

  private async definition({ id }: AutomationRecord): Promise<Definition> {
    return unpack(await this.api.code(id));
  }

  private async define({ task, timeLimit }: AutomationDraft, work?: Work): Promise<Definition> {
    const lifetime = (await this.api.capabilities()).maxAutomationTimeoutSeconds;
    const longest = Math.floor((lifetime - SPARE_SECONDS) / 60);
    if (timeLimit && timeLimit > longest) {
      const message = l10n.t('The time limit on {0} can be at most {1} minutes.', this.backend.name, longest);
      throw new CanvasError('bad-automation', message);
    }
    const agent = await this.agents.prepare(task.agent, await this.backend.connect(work), { model: task.model }, work);
    return {
      task: { ...task, agent: typeof task.agent === 'object' ? task.agent : agent.name },
      agent,
      timeLimit: timeLimit ?? Math.min(DEFAULT_MINUTES, longest),
      lifetime,
      since: Date.now(),
    };
  }

  private async upload(definition: Definition, fields: object, existing?: AutomationRecord): Promise<AutomationRecord> {
    const server = await this.backend.connect();
    const code = await pack(definition, await placeRunner(server), server.shell.home);
    const saved = await this.api.save(
      { ...fields, entrypoint: ENTRYPOINT, timeout: definition.lifetime },
      code,
      existing,
    );
    // A run that is being dispatched still wants the old upload, and the service turns off an automation that lost its own.
    const discard = () => existing && inBackground('Removing an old upload', this.api.discard(existing.tarball_path));
    setTimeout(discard, DISCARD_AFTER_MS).unref();
    return saved;
  }
}
