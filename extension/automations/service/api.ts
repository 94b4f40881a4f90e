import type { AutomationService } from '../../backends/backend';
import { hasCode } from '../../common/errors';
import type { Phase } from '../runs/phases';
import type { AutomationRecord, Capabilities, Outcome, RunRecord, WebhookRecord } from './records';

/** The most that the service gives at once. */
const PAGE = 100;
const UPLOADED = 'oh-internal://uploads/';

/** The routes of the automation service that we use. */
export class ServiceApi {
  readonly client: AutomationService['client'];

  constructor(readonly service: AutomationService) {
    this.client = service.client;
  }

  capabilities(): Promise<Capabilities> {
    return this.client.get('/v1/capabilities');
  }

  async list(): Promise<AutomationRecord[]> {
    const records: AutomationRecord[] = [];
    for await (const record of this.pages<AutomationRecord>('/v1', 'automations')) {
      if (record.state !== 'DRAFT') records.push(record);
    }
    return records;
  }

  get(id: string): Promise<AutomationRecord> {
    return this.client.get(`/v1/${id}`);
  }

  /** Uploads the code that `fields` are to run, and creates or changes the automation. A failure leaves no upload. */
  async save(fields: object, code: Uint8Array, existing?: AutomationRecord): Promise<AutomationRecord> {
    const { tarball_path } = await this.service.upload<{ tarball_path: string }>('/v1/uploads', code, {
      params: { name: 'agent-canvas' },
      contentType: 'application/gzip',
    });
    try {
      const body = { ...fields, tarball_path };
      return await (existing ? this.update(existing.id, body) : this.client.post<AutomationRecord>('/v1', body));
    } catch (error) {
      await this.discard(tarball_path);
      throw error;
    }
  }

  update(id: string, fields: object): Promise<AutomationRecord> {
    return this.client.patch(`/v1/${id}`, fields);
  }

  async code(id: string): Promise<Uint8Array> {
    return new Uint8Array(await this.client.get<ArrayBuffer>(`/v1/${id}/tarball`, { responseType: 'arrayBuffer' }));
  }

  async discard(tarballPath: string): Promise<void> {
    await this.remove(`/v1/uploads/${tarballPath.replace(UPLOADED, '')}`);
  }

  /** The service labels its empty answer as JSON. */
  async remove(path: string): Promise<void> {
    await this.client.delete(path, { responseType: 'text' });
  }

  async webhook(source: string): Promise<WebhookRecord | undefined> {
    for await (const webhook of this.pages<WebhookRecord>('/v1/webhooks', 'webhooks')) {
      if (webhook.source === source) return webhook;
    }
    return undefined;
  }

  /** Newest first. Pages are fetched only as they are read. */
  runs(id: string, pageSize = PAGE): AsyncGenerator<RunRecord> {
    return this.pages(`/v1/${id}/runs`, 'runs', Math.min(pageSize, PAGE));
  }

  /** In the order in which they began, which is the same for whoever asks. */
  async running(id: string): Promise<RunRecord[]> {
    const found = new Map<string, RunRecord>();
    for (let offset = 0; ; offset += PAGE) {
      const { runs, status_counts } = await this.client.get<{ runs: RunRecord[]; status_counts: { RUNNING?: number } }>(
        `/v1/${id}/runs`,
        { params: { limit: PAGE, offset } },
      );
      for (const run of runs) if (run.status === 'RUNNING') found.set(run.id, run);
      if (runs.length < PAGE || found.size >= (status_counts.RUNNING ?? 0)) break;
    }
    const began = ({ started_at, created_at }: RunRecord) => Date.parse(started_at ?? created_at);
    return [...found.values()].sort((a, b) => began(a) - began(b) || (a.id < b.id ? -1 : 1));
  }

  /** This and the two below give false when the run has already ended. */
  setPhase(run: string, phase: Phase): Promise<boolean> {
    return this.whileRunning(run, 'phase', { phase });
  }

  complete(run: string, outcome: Outcome): Promise<boolean> {
    return this.whileRunning(run, 'complete', outcome);
  }

  async cancel(run: string, phase?: Phase): Promise<boolean> {
    if (phase) await this.setPhase(run, phase);
    return this.whileRunning(run, 'cancel');
  }

  private async whileRunning(run: string, step: string, body?: object): Promise<boolean> {
    try {
      await this.client.post(`/v1/runs/${run}/${step}`, body);
      return true;
    } catch (error) {
      if (hasCode(error, 'http-409')) return false;
      throw error;
    }
  }

  private async *pages<T extends { id: string }>(path: string, key: string, limit = PAGE): AsyncGenerator<T> {
    // Something new at the head pushes an item of one page onto the next.
    const seen = new Set<string>();
    for (let offset = 0; ; offset += limit) {
      const items = (await this.client.get<Record<string, T[]>>(path, { params: { limit, offset } }))[key]!;
      for (const item of items) if (seen.size < seen.add(item.id).size) yield item;
      if (items.length < limit) return;
    }
  }
}
