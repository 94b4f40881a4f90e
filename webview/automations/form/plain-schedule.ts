export type Repeat = 'hourly' | 'daily' | 'weekdays' | 'weekly' | 'monthly';

/** A schedule that the form can show without cron. */
export interface PlainSchedule {
  repeat: Repeat;
  /** `HH:MM`. An hourly one uses only the minutes. */
  time: string;
  /** 0 is Sunday. */
  weekday: string;
  day: string;
}

export function toCron({ repeat, time, weekday, day }: PlainSchedule): string {
  const [hour, minute] = time.split(':').map(Number);
  const days = {
    hourly: '* * *',
    daily: '* * *',
    weekdays: '* * 1-5',
    weekly: `* * ${weekday}`,
    monthly: `${day} * *`,
  };
  return `${minute} ${repeat === 'hourly' ? '*' : hour} ${days[repeat]}`;
}

/** The nearest plain schedule. It is the same one when `toCron` gives the pattern back. */
export function fromCron(cron: string): PlainSchedule {
  const [minute = '', hour = '', day = '', , weekday = ''] = cron.split(' ');
  const within = (text: string, low: number, high: number, otherwise: string) =>
    /^\d+$/.test(text) && Number(text) >= low && Number(text) <= high ? text : otherwise;
  const plain = {
    time: `${within(hour, 0, 23, '9').padStart(2, '0')}:${within(minute, 0, 59, '0').padStart(2, '0')}`,
    weekday: within(weekday, 0, 6, '1'),
    day: within(day, 1, 28, day === 'L' ? 'L' : '1'),
  };
  const repeats = ['hourly', 'weekdays', 'weekly', 'monthly'] as const;
  return { ...plain, repeat: repeats.find((repeat) => toCron({ ...plain, repeat }) === cron) ?? 'daily' };
}
