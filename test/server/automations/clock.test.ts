import assert from 'node:assert/strict';
import { execa } from 'execa';
import { Timetable } from '../../../extension/automations/schedule';
import type { RunRecord } from '../../../extension/automations/service/records';
import { isDue } from '../../../extension/companion/runner/turn';
import { serverInstall } from '../../support/bare-server';

/** Polls the service's own due check once a minute on a simulated clock, and prints when it starts runs. */
const SIMULATE = `
import json, sys
from datetime import datetime, timedelta
from types import SimpleNamespace
from openhands.automation.utils.cron import is_automation_due

def runs(case):
    start = datetime.fromisoformat(case["from"])
    trigger = {"type": "cron", "schedule": case["cron"], "timezone": case["timezone"]}
    automation = SimpleNamespace(enabled=True, deleted_at=None, trigger=trigger, created_at=start, last_triggered_at=None)
    for minute in range(case["hours"] * 60):
        now = start + timedelta(minutes=minute, seconds=20)
        if is_automation_due(automation, now):
            automation.last_triggered_at = now
            yield now.isoformat()

print(json.dumps([list(runs(case)) for case in json.load(sys.stdin)]))
`;

describe('The service’s clock', () => {
  it('gives exactly the previewed runs, also on the days that the clocks change', async () => {
    const spring = { timezone: 'America/New_York', from: '2027-03-14T04:00:01Z', hours: 28 };
    const autumn = { ...spring, from: '2027-11-07T03:00:01Z' };
    const cases = [
      { cron: '0 9 * * *', timezone: 'America/Sao_Paulo', from: '2027-01-01T00:00:01Z', hours: 48 },
      ...['30 2 * * *', '15,45 2,3 * * *', '*/20 * * * *'].map((cron) => ({ cron, ...spring })),
      ...['30 1 * * *', '*/20 * * * *'].map((cron) => ({ cron, ...autumn })),
      { cron: '10 2 * * sun', timezone: 'Australia/Lord_Howe', from: '2027-10-02T12:00:01Z', hours: 8 },
    ];
    const { stdout } = await execa((await serverInstall()).python, ['-c', SIMULATE], { input: JSON.stringify(cases) });
    const started: string[][] = JSON.parse(stdout.split('\n').at(-1)!);
    assert.ok(started[1]!.length > 30, 'The service repeats a slot of the skipped hour.');

    cases.forEach((schedule, index) => {
      const from = Date.parse(schedule.from);
      const admitted = started[index]!.filter((created_at) =>
        isDue(schedule, { trigger_source: 'cron', created_at } as RunRecord, from),
      );
      const previewed = new Timetable(schedule)
        .next(100, from)
        .filter((time) => time < from + schedule.hours * 3_600_000 - 60_000);
      assert.deepEqual(
        admitted.map((time) => Date.parse(time) - 21_000),
        previewed,
        JSON.stringify(schedule),
      );
    });
  });
});
