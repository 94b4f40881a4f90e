import type { Automation, Listed } from '../protocol/automations';
import type { Summary } from '../protocol/conversation';
import { Timetable } from './schedule';
import { inWords, isSchedule } from './trigger';

/** Nothing for one that is off, or whose schedule is in a form that only the service reads. */
export function nextRuns({ trigger, enabled }: Pick<Automation, 'trigger' | 'enabled'>, count: number): number[] {
  try {
    return enabled && isSchedule(trigger) ? new Timetable(trigger).next(count) : [];
  } catch {
    return [];
  }
}

export async function toListed(automation: Automation, conversations: Summary[], language: string): Promise<Listed> {
  const [nextRun] = nextRuns(automation, 1);
  return {
    ...automation,
    when: await inWords(automation.trigger, language),
    nextRun,
    health: healthOf(automation, conversations),
  };
}

function healthOf({ id, enabled, pausedBecause, runs }: Automation, conversations: Summary[]): Listed['health'] {
  // A run that has waited long may lie behind many skipped ones, and then only its conversation tells.
  const statuses = [...runs, ...conversations.filter(({ automation }) => automation === id)].map(
    ({ status }) => status,
  );
  if (statuses.includes('waiting')) return 'waiting';
  if (statuses.some((status) => status === 'running' || status === 'queued' || status === 'working')) return 'running';
  if (!enabled) return pausedBecause ? 'failing' : 'off';
  const last = runs.find(({ status }) => status === 'succeeded' || status === 'failed');
  if (!last) return 'new';
  return last.status === 'failed' ? 'failing' : 'healthy';
}
