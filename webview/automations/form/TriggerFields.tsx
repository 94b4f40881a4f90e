import * as l10n from '@vscode/l10n';
import type { AutomationDraft, WebhookTrigger } from '../../../extension/protocol/automations';
import { Select, TextField } from '../../ui/fields';
import { SuggestingField } from './fields';
import { ScheduleFields } from './ScheduleFields';

type Trigger = AutomationDraft['trigger'];

const GITHUB_EVENTS = [
  'push',
  'pull_request.*',
  'pull_request.opened',
  'pull_request.synchronize',
  'pull_request_review.submitted',
  'issues.opened',
  'issues.labeled',
  'issue_comment.created',
  'workflow_run.completed',
  'release.published',
];

/** The page is where the user is, while the extension may run in another time zone. */
export const withZone = (trigger: Trigger): Trigger =>
  'cron' in trigger
    ? { ...trigger, timezone: trigger.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone }
    : trigger;

export function TriggerFields({
  value,
  fixed,
  onChange,
}: {
  value: Trigger;
  fixed: boolean;
  onChange: (trigger: Trigger) => void;
}) {
  const setKind = (kind: 'schedule' | WebhookTrigger['webhook']) =>
    onChange(kind === 'schedule' ? withZone({ cron: '0 9 * * 1-5' }) : { webhook: kind });
  return (
    <>
      <Select
        label={l10n.t('Trigger')}
        disabled={fixed}
        value={'cron' in value ? 'schedule' : value.webhook}
        onChange={setKind}
        options={[
          { value: 'schedule', label: l10n.t('A schedule') },
          { value: 'github', label: l10n.t('A GitHub webhook') },
          { value: 'generic', label: l10n.t('Any other webhook') },
        ]}
      />
      {'cron' in value ? (
        <ScheduleFields value={value} onChange={onChange} />
      ) : (
        <WebhookFields value={value} onChange={onChange} />
      )}
    </>
  );
}

function WebhookFields({ value, onChange }: { value: WebhookTrigger; onChange: (trigger: WebhookTrigger) => void }) {
  return (
    <>
      {(value.webhook === 'github' || value.events) && (
        <SuggestingField
          label={l10n.t('Events')}
          hint={l10n.t('Separated by commas. Leave it empty for every event.')}
          suggestions={GITHUB_EVENTS}
          value={value.events?.join(',') ?? ''}
          onChange={(events) => onChange({ ...value, events: events.split(',') })}
        />
      )}
      <TextField
        className="code"
        label={l10n.t('Filter')}
        hint={l10n.t(
          'Optional. A JMESPath expression that the body must match. You get the address and the secret once you save.',
        )}
        placeholder={value.webhook === 'github' ? "sender.login == 'octocat'" : "severity == 'high'"}
        value={value.filter ?? ''}
        onChange={(filter) => onChange({ ...value, filter })}
      />
    </>
  );
}
