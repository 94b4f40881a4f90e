import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import { limits } from '../../config/defaults.json';
import { CanvasError } from '../common/errors';
import { checkMarks } from '../conversations/marks';
import type { AutomationDraft } from '../protocol/automations';
import { Timetable } from './schedule';
import { isSchedule } from './trigger';

export const DEFAULT_MINUTES = 60;
const LONGEST_NAME = 200;

/** A blank field means that nothing was chosen. */
const optionalText = v.pipe(
  v.nullish(v.string()),
  v.transform((text) => text?.trim() || undefined),
);

/** A task without its prompt, which is stored as a file of its own. */
export const TaskSettings = v.object({
  folder: v.optional(optionalText),
  agent: v.optional(v.union([optionalText, v.object({ command: v.pipe(v.array(v.string()), v.minLength(1)) })])),
  model: v.optional(optionalText),
  where: v.optional(v.picklist(['folder', 'worktree', 'container'])),
  base: v.optional(optionalText),
  approvals: v.optional(v.picklist(['always', 'risky', 'never'])),
  plan: v.optional(v.boolean()),
  plugins: v.optional(v.array(v.string())),
  spendingCap: v.optional(v.number()),
});

const Hook = v.object({
  webhook: v.picklist(['github', 'generic']),
  events: v.optional(
    v.pipe(
      v.array(v.pipe(v.string(), v.trim())),
      v.transform((events) => (events.some(Boolean) ? events.filter(Boolean) : undefined)),
    ),
  ),
  filter: v.optional(optionalText),
});

const Draft = v.object({
  name: v.pipe(
    v.string(),
    v.transform((name) => name.replace(/[\s\p{Cc}]+/gu, ' ').trim()),
  ),
  task: v.object({ ...TaskSettings.entries, prompt: v.pipe(v.string(), v.trim()), backend: v.optional(optionalText) }),
  trigger: v.lazy((trigger) =>
    trigger instanceof Object && 'webhook' in trigger
      ? Hook
      : v.object({ cron: v.string(), timezone: v.optional(optionalText) }),
  ),
  timeLimit: v.optional(v.number()),
  enabled: v.optional(v.boolean()),
});

/** Checks the shape of data from outside, and names the first field that is wrong. */
export function parse<T>(schema: v.GenericSchema<unknown, T>, input: unknown): T {
  const result = v.safeParse(schema, input);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const message = l10n.t('The automation is not valid at “{0}”: {1}', v.getDotPath(issue) ?? '.', issue.message);
  throw new CanvasError('bad-automation', message);
}

/**
 * The clean form of what was typed, imported or passed to the API. Throws, naming the cause, when there is none.
 * `foreign` is how another client left it: it may have no prompt, and a trigger that we would write otherwise.
 */
export function checkDraft(input: unknown, foreign?: AutomationDraft): AutomationDraft {
  const draft = parse(Draft, input);
  const { name, task, trigger, timeLimit } = draft;
  const refuse = (message: string) => new CanvasError('bad-automation', message);
  if (!name) throw refuse(l10n.t('Give the automation a name.'));
  if (name.length > LONGEST_NAME) throw refuse(l10n.t('The name is longer than {0} characters.', LONGEST_NAME));
  if (!task.prompt && foreign?.task.prompt !== '')
    throw refuse(l10n.t('Write a prompt that tells the agent what to do.'));
  if (task.prompt.length > limits.automationPromptCharacters) {
    throw refuse(l10n.t('The prompt is longer than {0} characters.', limits.automationPromptCharacters));
  }
  checkMarks(task);
  if (timeLimit !== undefined && !(timeLimit > 0 && timeLimit <= limits.automationMinutes)) {
    throw refuse(l10n.t('The time limit must be above 0 and at most {0} minutes.', limits.automationMinutes));
  }
  if (!isSchedule(trigger)) return draft;
  if (foreign && isDeepStrictEqual(trigger, foreign.trigger)) return draft;
  const { cron, timezone } = new Timetable(trigger);
  return { ...draft, trigger: { cron, timezone } };
}
