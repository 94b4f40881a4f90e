import * as l10n from '@vscode/l10n';
import type { AutomationDraft, Schedule, WebhookTrigger } from '../protocol/automations';
import type { ServiceTrigger } from './service/records';

type Trigger = AutomationDraft['trigger'];

export const isSchedule = (trigger: Trigger): trigger is Schedule => 'cron' in trigger;

export function fromService(trigger: ServiceTrigger): Trigger {
  if (trigger.type === 'cron') return { cron: trigger.schedule, timezone: trigger.timezone ?? 'UTC' };
  const events = [trigger.on].flat();
  return {
    webhook: kindOf(trigger.source),
    events: events.includes('*') ? undefined : events,
    filter: trigger.filter ?? undefined,
  };
}

/** `source` names the webhook that an event trigger listens to. */
export function toService(trigger: Trigger, source: string): ServiceTrigger {
  if (isSchedule(trigger)) return { type: 'cron', schedule: trigger.cron, timezone: trigger.timezone };
  // GitHub names most events with their action, and whoever writes `issues` means all of them.
  const withActions = (event: string) => (/^(?!push$)\w+$/.test(event) ? `${event}.*` : event);
  const on =
    trigger.webhook === 'github' ? trigger.events?.map((event) => withActions(event.toLowerCase())) : trigger.events;
  return { type: 'event', source, on: on ?? '*', filter: trigger.filter ?? null };
}

/** Our sources start with their kind, and so does the service's built-in one for GitHub. */
export const kindOf = (source: string): WebhookTrigger['webhook'] =>
  source.startsWith('github') ? 'github' : 'generic';

/** `language` is the editor's, such as `pt-br`. */
export async function inWords(trigger: Trigger, language: string): Promise<string> {
  if (!isSchedule(trigger)) {
    const events = trigger.events?.join(', ');
    if (trigger.webhook === 'generic') return events ? l10n.t('On a webhook: {0}', events) : l10n.t('On a webhook');
    return events ? l10n.t('On GitHub events: {0}', events) : l10n.t('On every GitHub event');
  }
  const { default: cronstrue } = await import('cronstrue/i18n');
  const [base, region = ''] = language.split('-');
  const locale = [`${base}_${region.toUpperCase()}`, base!].find((name) => name in cronstrue.locales);
  try {
    return `${cronstrue.toString(trigger.cron, { locale: locale ?? 'en', verbose: true })} (${trigger.timezone})`;
  } catch {
    // Another client may use forms that only the service reads.
    return `${trigger.cron} (${trigger.timezone})`;
  }
}
