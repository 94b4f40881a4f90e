import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import { moment } from '../../../extension/protocol/automation-words';
import type { Schedule } from '../../../extension/protocol/automations';
import { Notice } from '../../ui/feedback';
import { Select, TextField } from '../../ui/fields';
import { useLoad } from '../../ui/requests';
import { host, language } from '../host';
import { SuggestingField } from './fields';
import { fromCron, toCron, type PlainSchedule, type Repeat } from './plain-schedule';

const zones = ['UTC', ...Intl.supportedValuesOf('timeZone')];
const numbers = (from: number, count: number) => Array.from({ length: count }, (_, index) => from + index);
/** 4 January 1970 was a Sunday. */
const weekdayName = (day: number) =>
  new Date(Date.UTC(1970, 0, 4 + day)).toLocaleDateString(language, { weekday: 'long', timeZone: 'UTC' });

export function ScheduleFields({ value, onChange }: { value: Schedule; onChange: (schedule: Schedule) => void }) {
  const plain = fromCron(value.cron);
  const [custom, setCustom] = useState(toCron(plain) !== value.cron);
  const repeat = custom ? 'cron' : plain.repeat;
  const set = (change: Partial<PlainSchedule>) => onChange({ ...value, cron: toCron({ ...plain, ...change }) });
  const setRepeat = (chosen: Repeat | 'cron') => {
    setCustom(chosen === 'cron');
    if (chosen !== 'cron') set({ repeat: chosen });
  };
  return (
    <>
      <div className="field-row">
        <Select
          label={l10n.t('Repeat')}
          value={repeat}
          onChange={setRepeat}
          options={[
            { value: 'hourly', label: l10n.t('Every hour') },
            { value: 'daily', label: l10n.t('Every day') },
            { value: 'weekdays', label: l10n.t('Monday to Friday') },
            { value: 'weekly', label: l10n.t('Every week') },
            { value: 'monthly', label: l10n.t('Every month') },
            { value: 'cron', label: l10n.t('Custom (cron)') },
          ]}
        />
        {repeat === 'weekly' && (
          <Select
            label={l10n.t('Day')}
            value={plain.weekday}
            onChange={(weekday) => set({ weekday })}
            options={numbers(1, 7).map((day) => ({ value: String(day % 7), label: weekdayName(day) }))}
          />
        )}
        {repeat === 'monthly' && (
          <Select
            label={l10n.t('Day')}
            value={plain.day}
            onChange={(day) => set({ day })}
            options={[
              ...numbers(1, 28).map((day) => ({ value: String(day), label: String(day) })),
              { value: 'L', label: l10n.t('The last') },
            ]}
          />
        )}
        {repeat === 'hourly' && (
          <Select
            label={l10n.t('At minute')}
            value={plain.time.slice(3)}
            onChange={(minute) => set({ time: `00:${minute}` })}
            options={numbers(0, 60).map((minute) => ({
              value: String(minute).padStart(2, '0'),
              label: String(minute),
            }))}
          />
        )}
        {repeat === 'cron' && (
          <TextField
            className="code"
            label={l10n.t('Cron')}
            value={value.cron}
            onChange={(cron) => onChange({ ...value, cron })}
          />
        )}
        {repeat !== 'cron' && repeat !== 'hourly' && (
          <TextField type="time" label={l10n.t('Time')} value={plain.time} onChange={(time) => time && set({ time })} />
        )}
        <SuggestingField
          label={l10n.t('Time zone')}
          suggestions={zones}
          value={value.timezone ?? ''}
          onChange={(timezone) => onChange({ ...value, timezone })}
        />
      </div>
      <Preview schedule={value} />
    </>
  );
}

function Preview({ schedule }: { schedule: Schedule }) {
  const { value, problem } = useLoad(() => host.preview(schedule), JSON.stringify(schedule));
  return (
    <div className="preview" aria-live="polite">
      {problem && <Notice level="warning">{problem.message}</Notice>}
      {value && (
        <>
          <strong>{value.words}</strong>
          <ol aria-label={l10n.t('Next runs')} className="muted">
            {value.next.map((time) => (
              <li key={time}>{moment(time, language, value.timezone)}</li>
            ))}
          </ol>
        </>
      )}
    </div>
  );
}
