import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import * as v from 'valibot';
import type { Backend } from '../backends/backend';
import type { Backends } from '../backends/backends';
import { coalesce } from '../common/coalesce';
import { Emitter } from '../common/events';
import { Lifetime } from '../common/lifetime';
import { log } from '../common/log';
import type { Shell } from '../common/shell';
import { StoredFile } from '../common/stored';
import type { Conversations } from '../conversations/conversations';
import type { Automation, Run } from '../protocol/automations';
import { isOurs, placeRunner } from './definition';
import { latestRuns, toRun } from './runs/history';
import { closeOrphan, hasLostRunner } from './runs/orphans';
import { ServiceApi } from './service/api';
import type { AutomationRecord, RunRecord } from './service/records';
import { fromService } from './trigger';

const RECENT_RUNS = 8;
/** The service pushes nothing. */
const POLL_MS = 15_000;
const READS_AT_ONCE = 4;

/** What was last seen on each backend. It is a copy: lists appear from it at once, and while a service is off. */
const Known = v.record(v.string(), v.array(v.custom<Automation>((item) => item instanceof Object && 'runs' in item)));

/** Runs that ended since any window last looked. */
export interface News {
  ended: { automation: Automation; run: Run }[];
  /** This is the window's first look, so they ended while it was closed. */
  whileAway: boolean;
}

/** The automations of every backend, with their latest runs. It never starts a service. */
export class Overview extends Lifetime {
  private readonly changes = new Emitter();
  readonly onDidChange = this.changes.event;
  private readonly news = new Emitter<News>();
  readonly onNews = this.news.event;
  readonly loaded: Promise<void>;
  /** Why a backend's list may be out of date, by its id. */
  readonly failures = new Map<string, unknown>();
  private readonly file: StoredFile<Record<string, Automation[]>>;
  private known: Record<string, Automation[]> = {};
  private readonly visited = new Set<string>();

  constructor(
    shell: Shell,
    private readonly backends: Backends,
    private readonly conversations: Conversations,
  ) {
    super();
    this.file = new StoredFile(shell, shell.path.join(shell.home, 'automations.json'), { version: 1, schema: Known });
    this.loaded = Promise.all([this.stored(), backends.loaded]).then(([known]) => {
      this.known = known;
      this.changes.fire();
    });
    const timer = setInterval(this.refresh, POLL_MS).unref();
    this.add({ dispose: () => clearInterval(timer) });
    this.add(backends.onDidChange(this.refresh));
    this.add(
      conversations.onDidChange(({ current, previous }) => {
        const moved = current?.status !== previous?.status || current?.changes?.files !== previous?.changes?.files;
        if (moved && (current ?? previous)?.automation) void this.refresh();
      }),
    );
    void this.refresh();
  }

  all(): Automation[] {
    return this.backends.all().flatMap(({ id }) => this.known[id] ?? []);
  }

  present(records: RunRecord[]): Run[] {
    const summaries = new Map(this.conversations.summaries().map((summary) => [summary.id, summary]));
    return records.map((record) => toRun(record, (id) => summaries.get(id)));
  }

  readonly refresh = coalesce('Listing automations', async () => {
    await Promise.all([this.loaded, this.conversations.loaded]);
    await Promise.all(this.backends.all().map((backend) => this.visit(backend)));
  });

  private async visit(backend: Backend): Promise<void> {
    const hadFailed = this.failures.has(backend.id);
    try {
      const service = await backend.runningAutomationService();
      if (service) await this.keep(backend.id, await this.read(backend, new ServiceApi(service)));
      this.failures.delete(backend.id);
    } catch (error) {
      this.failures.set(backend.id, error);
    }
    if (hadFailed !== this.failures.has(backend.id)) this.changes.fire();
  }

  private async read(backend: Backend, api: ServiceApi): Promise<Automation[]> {
    const records = await api.list();
    if (backend.server && records.some(isOurs)) await placeRunner(backend.server);
    const runs = await pLimit(READS_AT_ONCE).map(records, (record) => this.recentRuns(backend, api, record));
    const presented = this.present(runs.flat());
    return records.map((record, index) => ({
      id: record.id,
      backend: backend.id,
      name: record.name,
      enabled: record.enabled,
      foreign: !isOurs(record),
      trigger: fromService(record.trigger),
      pausedBecause: record.disabled_reason && record.disabled_reason !== 'manual' ? record.disabled_reason : undefined,
      runs: presented.splice(0, runs[index]!.length),
    }));
  }

  private async recentRuns({ server }: Backend, api: ServiceApi, record: AutomationRecord): Promise<RunRecord[]> {
    const runs = await latestRuns(api, record.id, RECENT_RUNS);
    let stale = false;
    for (const run of runs) {
      if (!server || run.status !== 'RUNNING' || !isOurs(record) || !(await hasLostRunner(server, run))) continue;
      await this.conversations.fresh();
      await closeOrphan(api, run.id, async (id) => this.conversations.get(id));
      stale = true;
    }
    return stale ? latestRuns(api, record.id, RECENT_RUNS) : runs;
  }

  /** The file also tells what has been announced, so that only one window does it. */
  private async keep(backend: string, automations: Automation[]): Promise<void> {
    const whileAway = !this.visited.has(backend);
    this.visited.add(backend);
    if (isDeepStrictEqual(automations, this.known[backend])) return;
    this.known[backend] = automations;
    this.changes.fire();
    let before: Automation[] | undefined;
    await this.file.update((known = {}) => {
      before = known[backend];
      return { ...known, [backend]: automations };
    });
    if (!before) return;
    const told = new Set(before.flatMap(({ runs }) => runs.filter(({ endedAt }) => endedAt).map(({ id }) => id)));
    const ended = automations.flatMap((automation) =>
      automation.runs.filter(({ id, endedAt }) => endedAt && !told.has(id)).map((run) => ({ automation, run })),
    );
    if (ended.length > 0) this.news.fire({ ended, whileAway });
  }

  /** A copy that cannot be read is made again. */
  private async stored(): Promise<Record<string, Automation[]>> {
    return (await this.file.read().catch((error: unknown) => this.forget(error))) ?? {};
  }

  private async forget(error: unknown): Promise<undefined> {
    log.warn('The list of automations will be fetched again', error);
    await this.file.write({});
  }
}
