import * as l10n from '@vscode/l10n';
import { Cron } from 'croner';
import { CanvasError, messageOf } from '../common/errors';
import type { Schedule } from '../protocol/automations';
import { Zone } from './zone';

const NICKNAMES: Record<string, string> = {
  '@hourly': '0 * * * *',
  '@daily': '0 0 * * *',
  '@midnight': '0 0 * * *',
  '@weekly': '0 0 * * 0',
  '@monthly': '0 0 1 * *',
  '@yearly': '0 0 1 1 *',
  '@annually': '0 0 1 1 *',
};

/** What the service's cron library refuses, or reads otherwise than ours, so that a preview would mislead. */
const AMBIGUOUS = [
  // To the service, a range from a value to itself is the whole cycle.
  /\b(\w+)-\1\b/i,
  // The nearest weekday, the last given weekday of the month, and "this day and this weekday".
  /[\dL]W|[\dA-Z]L(,|$)|\+/i,
  // A step from Sunday, which the service counts as 0 and ours as 7.
  /[ ,]7\/\d+$/,
  // The nth weekday, beside another day.
  /^\S+ \S+ (?!\* ).*#|#\d,|,\w+#/,
];

/** No clock skips more than this. */
const LONGEST_GAP_MS = 2 * 60 * 60 * 1000;
const SECOND_MS = 1000;

/**
 * When a schedule runs. Like the service, it matches the pattern against the wall clock and only then finds the
 * instant, so the hour that repeats runs once, and a time in the hour that is skipped runs that much later.
 */
export class Timetable {
  readonly cron: string;
  private readonly zone: Zone;
  private readonly pattern: Cron;

  /** Throws, naming the cause, when the schedule cannot run. */
  constructor({ cron, timezone }: Schedule) {
    const typed = cron.trim().replace(/\s+/g, ' ');
    this.cron = NICKNAMES[typed.toLowerCase()] ?? typed;
    this.zone = new Zone(timezone);
    this.pattern = compile(this.cron);
  }

  get timezone(): string {
    return this.zone.name;
  }

  /** The instant of the latest slot that the wall clock has passed. Just after a skipped hour it lies ahead. */
  slotAt(instant: number): number {
    const [slot] = this.pattern.previousRuns(1, new Date(this.zone.wallAt(instant) + SECOND_MS));
    return slot ? this.zone.instantOf(slot.getTime()) : -Infinity;
  }

  next(count: number, after = Date.now()): number[] {
    const instants = new Set<number>();
    // Slots of a skipped hour fall among those of the hour after it, so the search overlaps both of its ends.
    const [earlier, later] = [after - LONGEST_GAP_MS, after].map((instant) => this.zone.wallAt(instant));
    let wall = this.pattern.nextRun(new Date(Math.min(earlier! + LONGEST_GAP_MS, later!)));
    let last = Infinity;
    for (; wall && wall.getTime() <= last; wall = this.pattern.nextRun(wall)) {
      const instant = this.zone.instantOf(wall.getTime());
      if (instant <= after || this.slotAt(instant) !== instant) continue;
      if (instants.add(instant).size === count) last = Math.min(last, this.zone.wallAt(instant));
    }
    return [...instants].sort((a, b) => a - b).slice(0, count);
  }
}

function compile(cron: string): Cron {
  const refuse = (cause: string) =>
    new CanvasError('bad-schedule', l10n.t('“{0}” is not a cron schedule that can run: {1}', cron, cause));
  if (cron.split(' ').length !== 5) throw refuse(l10n.t('give five fields: minute, hour, day, month and weekday.'));
  if (AMBIGUOUS.some((form) => form.test(cron))) {
    throw refuse(l10n.t('cron programs disagree on its meaning. Use numbers, names, lists, ranges and steps.'));
  }
  let pattern: Cron;
  try {
    pattern = new Cron(cron, { utcOffset: 0, sloppyRanges: true });
  } catch (error) {
    throw refuse(messageOf(error).replace(/^CronPattern: /, ''));
  }
  if (!pattern.nextRun()) throw refuse(l10n.t('that date never comes.'));
  return pattern;
}
