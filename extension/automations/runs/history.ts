import * as l10n from '@vscode/l10n';
import type { Run, RunStatus } from '../../protocol/automations';
import type { Status, Summary } from '../../protocol/conversation';
import type { ServiceApi } from '../service/api';
import type { RunRecord } from '../service/records';
import { Phase } from './phases';

const STATUSES: Record<RunRecord['status'], RunStatus> = {
  PENDING: 'queued',
  RUNNING: 'running',
  COMPLETED: 'succeeded',
  FAILED: 'failed',
  CANCELLED: 'cancelled',
  SKIPPED: 'skipped',
};

const CAUSES: Record<string, Run['cause']> = { cron: 'schedule', event: 'webhook' };
const OF_CONVERSATION: Record<Status, RunStatus> = {
  working: 'running',
  waiting: 'waiting',
  idle: 'succeeded',
  failed: 'failed',
};

/** The latest runs, without those that the service started by mistake. */
export async function latestRuns(api: ServiceApi, automation: string, count: number): Promise<RunRecord[]> {
  const records: RunRecord[] = [];
  for await (const record of api.runs(automation, count)) {
    if (record.current_phase !== Phase.notDue && records.push(record) === count) break;
  }
  return records;
}

/** Our runs have the id of their conversation, and the service learns it only at the end. */
export function toRun(record: RunRecord, find: (conversation: string) => Summary | undefined): Run {
  const summary = find(record.conversation_id ?? record.id);
  const status = statusOf(record, summary);
  return {
    id: record.id,
    status,
    cause: CAUSES[record.trigger_source ?? ''] ?? 'manual',
    createdAt: Date.parse(record.created_at),
    endedAt: record.completed_at ? Date.parse(record.completed_at) : undefined,
    cost: record.cost ?? summary?.cost,
    detail: detailOf(record, status, summary),
    conversation: summary?.id,
    changed: record.current_phase === Phase.changed || undefined,
    changes: summary?.changes?.files ? summary.changes : undefined,
  };
}

function statusOf({ status, current_phase: phase }: RunRecord, summary?: Summary): RunStatus {
  if (status === 'CANCELLED' && phase === Phase.overlapped) return 'skipped';
  if (status === 'CANCELLED' && phase === Phase.leftWaiting && summary)
    return summary.status === 'idle' && summary.stopped ? 'cancelled' : OF_CONVERSATION[summary.status];
  if (status !== 'RUNNING') return STATUSES[status];
  if (phase === Phase.queued) return 'queued';
  return (summary ? summary.status === 'waiting' : phase === Phase.waiting) ? 'waiting' : 'running';
}

function detailOf(
  { current_phase: phase, error_detail }: RunRecord,
  status: RunStatus,
  summary?: Summary,
): string | undefined {
  if (status === 'failed') return error_detail ?? undefined;
  if (status === 'waiting') return summary?.request?.title;
  if (phase === Phase.overlapped) return l10n.t('The previous run had not ended.');
  if (phase === Phase.leftWaiting)
    return l10n.t('It went on as an ordinary conversation. Its time limit holds only while a window is open.');
  if (status === 'succeeded' && phase === Phase.unchanged) return l10n.t('No files changed.');
  if (status === 'succeeded' && phase === Phase.changed) return l10n.t('Files were changed.');
  return undefined;
}
