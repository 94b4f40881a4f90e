import { setTimeout as sleep } from 'node:timers/promises';
import { limits } from '../../../config/defaults.json';
import { Phase } from '../../automations/runs/phases';
import { Timetable } from '../../automations/schedule';
import type { RunRecord } from '../../automations/service/records';
import { isSchedule } from '../../automations/trigger';
import type { AutomationDraft } from '../../protocol/automations';

const POLL_MS = 1000;
const SLOWEST_POLL_MS = 10_000;
/** The service dates a run in whole seconds. */
const ROUNDING_MS = 1000;

/**
 * The service starts a run every minute for a slot in the hour that the clocks skip, and one at once for a slot that
 * passed while the schedule was off or another.
 */
export function isDue(trigger: AutomationDraft['trigger'], run: RunRecord, since: number): boolean {
  if (run.trigger_source !== 'cron' || !isSchedule(trigger)) return true;
  const created = Date.parse(run.created_at) + ROUNDING_MS - 1;
  const slot = new Timetable(trigger).slotAt(created);
  return slot > since && slot <= created;
}

interface Line {
  /** The runs that began before this one and are alive; undefined once this one has ended. */
  ahead(): Promise<RunRecord[] | undefined>;
  report(phase: Phase): Promise<unknown>;
  deadline: number;
}

/** The service lets runs overlap freely. Here events wait in order, and a schedule's run gives way. */
export async function awaitTurn(queues: boolean, line: Line): Promise<'go' | 'overlapped' | 'cancelled'> {
  for (;;) {
    const ahead = await line.ahead();
    if (!ahead) return 'cancelled';
    if (ahead.length === 0) return 'go';
    if (!queues) return 'overlapped';
    if (ahead.length > limits.webhookQueue)
      throw new Error(`${limits.webhookQueue} events were already waiting, so this one was dropped.`);
    if (Date.now() > line.deadline)
      throw new Error('Earlier runs did not end in the time that the service allows for this one.');
    await line.report(Phase.queued);
    await sleep(Math.min(ahead.length * POLL_MS, SLOWEST_POLL_MS));
  }
}
