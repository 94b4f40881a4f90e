import assert from 'node:assert/strict';
import { Timetable } from '../../../extension/automations/schedule';
import { inWords } from '../../../extension/automations/trigger';
import { fromCron, toCron } from '../../../webview/automations/form/plain-schedule';

const next = (cron: string, timezone: string, after: string, count = 3) =>
  new Timetable({ cron, timezone })
    .next(count, Date.parse(after))
    .map((time) => new Date(time).toISOString().slice(5, 16));

describe('Schedules', () => {
  it('keeps to the local time, and runs once on each day that the clocks change', () => {
    assert.deepEqual(next('0 9 * * *', 'America/Sao_Paulo', '2027-01-01T12:00Z', 1), ['01-02T12:00']);
    assert.deepEqual(next('30 2 * * *', 'America/New_York', '2027-03-13T00:00Z'), [
      '03-13T07:30',
      '03-14T07:30',
      '03-15T06:30',
    ]);
    assert.deepEqual(next('30 1 * * *', 'America/New_York', '2027-11-06T00:00Z'), [
      '11-06T05:30',
      '11-07T05:30',
      '11-08T06:30',
    ]);
  });

  it('still shows the run of a skipped slot just after the clocks have changed', () => {
    assert.deepEqual(next('30 2 * * *', 'America/New_York', '2027-03-14T07:10Z', 1), ['03-14T07:30']);
  });

  it('takes what people type for the clean form', () => {
    const clean = (cron: string, timezone: string) => {
      const timetable = new Timetable({ cron, timezone });
      return [timetable.cron, timetable.timezone];
    };
    assert.deepEqual(clean(' 0\u00a0 9\t* * 1\r\n', ' america/sao_paulo\n'), ['0 9 * * 1', 'America/Sao_Paulo']);
    assert.deepEqual(clean('@Daily', 'utc'), ['0 0 * * *', 'UTC']);
    assert.equal(clean('@daily', 'Asia/Kolkata')[1], 'Asia/Kolkata');
  });

  it('names what is wrong with one that cannot run', () => {
    const refuses = (cron: string, cause: RegExp, timezone = 'UTC') =>
      assert.throws(() => new Timetable({ cron, timezone }), cause);
    refuses('every day', /five fields/);
    refuses('0 0 9 * * *', /five fields/);
    refuses('0 25 * * *', /25/);
    refuses('0 0 30 2 *', /never comes/);
    refuses('0 9-9 * * *', /disagree/);
    refuses('0 9 * * *', /not a time zone/, '+03:00');
  });

  it('is described in the user’s language', async () => {
    const schedule = { cron: '0 9 * * 1-5', timezone: 'America/Sao_Paulo' };
    assert.match(await inWords(schedule, 'en'), /09:00 AM, Monday through Friday \(America\/Sao_Paulo\)/);
    assert.match(await inWords(schedule, 'pt-br'), /segunda-feira/);
  });

  it('shows as a plain choice only what that choice gives back', () => {
    const isPlain = (cron: string) => toCron(fromCron(cron)) === cron;
    assert.ok(['15 * * * *', '0 4 * * *', '0 9 * * 1-5', '30 16 * * 5', '0 0 L * *'].every(isPlain));
    assert.ok(!['*/5 * * * *', '0 9 31 * *', '0 9 * 1 *', '0 9 1 * 1', ''].some(isPlain));
  });
});
