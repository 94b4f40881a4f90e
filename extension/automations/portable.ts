import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import { limits } from '../../config/defaults.json';
import { CanvasError, messageOf } from '../common/errors';
import type { AutomationDraft } from '../protocol/automations';
import { checkDraft, parse, TaskSettings } from './draft';
import { fromService, isSchedule, toService } from './trigger';

const VERSION = 1;

/** The file that OpenHands Agent Canvas exports and imports, with our own settings added under `task`. */
const File = v.object({
  kind: v.literal('automation'),
  spec: v.object({
    name: v.string(),
    prompt: v.string(),
    trigger: v.variant('type', [
      v.object({ type: v.picklist(['cron', 'schedule']), schedule: v.string(), timezone: v.optional(v.string()) }),
      v.object({
        type: v.literal('event'),
        source: v.string(),
        on: v.union([v.string(), v.array(v.string())]),
        filter: v.nullish(v.string()),
      }),
    ]),
    timezone: v.optional(v.string()),
    timeout: v.nullish(v.number()),
    task: v.optional(TaskSettings),
  }),
});

/** Holds no secret, and no webhook address. */
export function exportDraft({ name, task, trigger, timeLimit, enabled = true }: AutomationDraft): string {
  const spec = {
    name,
    prompt: task.prompt,
    enabled,
    trigger: toService(trigger, isSchedule(trigger) ? '' : trigger.webhook),
    timeout: timeLimit && Math.ceil(timeLimit * 60),
    task: v.parse(TaskSettings, task),
  };
  const withoutNulls = (_key: string, value: unknown) => value ?? undefined;
  return `${JSON.stringify({ version: VERSION, kind: 'automation', spec }, withoutNulls, 2)}\n`;
}

const refuse = (message: string) => new CanvasError('bad-automation', message);

/** Call it before the file is read. */
export function checkImportSize(bytes: number): void {
  if (bytes > limits.automationImportBytes)
    throw refuse(l10n.t('An automation file is at most {0} bytes.', limits.automationImportBytes));
}

/** What is imported is always off. */
export function importDraft(bytes: Uint8Array): AutomationDraft {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    throw refuse(l10n.t('The file is not JSON in UTF-8: {0}', messageOf(error)));
  }
  if (parse(v.object({ version: v.number() }), json).version > VERSION) {
    throw new CanvasError('newer-format', l10n.t('A newer Agent Canvas exported this file. Update the extension.'));
  }
  const { name, prompt, trigger, timezone, timeout, task } = parse(File, json).spec;
  return checkDraft({
    name,
    task: { ...task, prompt },
    trigger: fromService(
      trigger.type === 'event' ? trigger : { ...trigger, type: 'cron', timezone: timezone ?? trigger.timezone },
    ),
    timeLimit: timeout ? timeout / 60 : undefined,
    enabled: false,
  });
}
