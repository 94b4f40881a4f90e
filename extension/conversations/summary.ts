import * as l10n from '@vscode/l10n';
import type { Summary, Task } from '../protocol/conversation';
import { gistOf } from '../protocol/text';
import { statusOf } from './listing';
import { oneLine } from './rows/clip';
import type { Transcript } from './rows/transcript';
import { hasWork, type Runs } from './runs';
import type { Session } from './session';

/** The part of a task that a conversation passes on to one that continues it. */
export function inherited({ agent, command, model, approvals, spendingCap, backend }: Summary): Partial<Task> {
  return { agent: command ? { command } : agent, model, approvals, spendingCap, backend };
}

/** The listing, brought up to date by what the log and the outbox say. */
export function summarize({ listing, feed, outbox }: Session, runs: Runs): Summary {
  const { changes, unlanded } = outbox.contents.changes ? outbox.contents : listing.summary;
  const summary: Summary = { ...listing.summary, changes, unlanded };
  if (feed?.live) {
    const { state } = feed.transcript;
    const [request] = state.requests;
    summary.status = request ? 'waiting' : state.goal === 'running' ? 'working' : statusOf(state.execution);
    summary.stopped = state.execution === 'paused' || undefined;
    summary.request = request && { id: request.id, title: request.title };
    summary.activity = feed.lapsed
      ? l10n.t('The server could not store this turn’s end. Check that its disk has room.')
      : activityOf(feed.transcript, summary.directory);
    // After a switch of model, a server that is not ours gives the cost only in its listing.
    summary.cost = Math.max(state.usage?.cost ?? 0, summary.cost ?? 0) || undefined;
    summary.costByDay = state.costByDay;
    summary.turnStartedAt = state.turnStartedAt;
    summary.turnEndedAt = state.turnEndedAt;
  }
  const overruled = outbox.contents.queue.some(({ overrules, error }) => !error && overrules === summary.request?.id);
  const denied = (outbox.contents.runAfter ?? -1) >= (feed?.transcript.state.executionSeq ?? Infinity);
  const answered = overruled || denied || runs.queued;
  if (summary.status === 'waiting' ? summary.request && answered : hasWork(outbox.contents)) {
    return { ...summary, status: 'working', request: undefined, queued: runs.queued || undefined };
  }
  if (runs.failure && summary.status !== 'working')
    return { ...summary, status: 'failed', activity: runs.failure.message };
  return { ...summary, queued: undefined };
}

function activityOf(transcript: Transcript, directory: string): string | undefined {
  if (transcript.draft) return transcript.draft.text ? l10n.t('Writing…') : l10n.t('Thinking…');
  for (const row of transcript.currentTurn()) {
    if (row.kind === 'tool') return row.path?.startsWith(directory) ? row.path.slice(directory.length + 1) : row.title;
    if (row.kind === 'agent') return oneLine(gistOf(row.text));
    if (row.kind === 'notice') return oneLine(row.text);
  }
  return undefined;
}
