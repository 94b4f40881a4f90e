import type { AutomationFormField, RecommendedAutomation } from '@openhands/extensions/automations';
import * as l10n from '@vscode/l10n';
import { CanvasError } from '../../common/errors';
import type { AutomationDraft, CatalogueEntry } from '../../protocol/automations';

const PLACEHOLDER = /\{\{form\.(\w+)\}\}/g;
/** The entry that stands for the blank form. */
const BLANK = 'custom-automation';

export type Values = Record<string, string | number | string[]>;

/** Entries that need an integration built into OpenHands Cloud are left out. */
export function offered(entries: RecommendedAutomation[]): CatalogueEntry[] {
  return entries
    .filter(({ id, requires }) => id !== BLANK && !requires.builtInIntegrations?.some((name) => name !== 'github'))
    .sort((a, b) => b.popularityRank - a.popularityRank)
    .map((entry) => ({
      id: entry.id,
      name: entry.name,
      description: entry.description,
      needs: Object.keys(entry.requires.integrations),
      script: isScript(entry),
      fields: fieldsOf(entry)?.map(([name, field]) => ({
        name,
        label: field.label,
        help: field.multiple ? `${field.help} ${l10n.t('One on each line.')}` : field.help,
        value: String(field.default ?? field.options?.[0]?.value ?? ''),
        multiline: field.type === 'textarea' || field.multiple === true,
        options: field.options,
      })),
    }));
}

/** Only a program whose files lie in skills ships with the extension. */
export const isScript = ({ setup }: RecommendedAutomation) =>
  setup?.bundle !== undefined && Object.values(setup.bundle.files).every((path) => path.startsWith('skills/'));

function fieldsOf(entry: RecommendedAutomation): [string, AutomationFormField][] | undefined {
  return entry.setup?.prompt || isScript(entry) ? Object.entries(entry.setup!.form.args) : undefined;
}

/** Checks what was typed against the entry's form, and gives each value the type that the entry expects. */
export function checkValues(entry: RecommendedAutomation, typed: Record<string, string>): Values {
  const values = fieldsOf(entry)?.map(([name, { label, type, required, multiple, constraints = {} }]) => {
    const refuse = (cause: string) => new CanvasError('bad-automation', `${label}: ${cause}`);
    const { minLength = 0, maxLength = Infinity, min = 0, max = Infinity, format } = constraints;
    const text = (typed[name] ?? '').trim();
    if (!text && required) throw refuse(l10n.t('fill this in.'));
    if (text && (text.length < minLength || text.length > maxLength))
      throw refuse(l10n.t('it is too short or too long.'));
    if (type === 'number' && !(Number(text) >= min && Number(text) <= max))
      throw refuse(l10n.t('give a number in its range.'));
    // These end up between the quotes of a filter.
    if ((format || type === 'repo-picker') && /['"`\\]/.test(text))
      throw refuse(l10n.t('leave out quotes and backslashes.'));
    return [name, multiple ? text.split(/[\s,]+/).filter(Boolean) : type === 'number' ? Number(text) : text] as const;
  });
  return Object.fromEntries(values ?? []);
}

const fillText = (text: string, values: Values) =>
  text.replace(PLACEHOLDER, (_, name: string) => String(values[name] ?? ''));

/** A value that is one placeholder and no more keeps its type. */
export function fillConfig(config: object, values: Values): string {
  const fill = (text: string) => values[/^\{\{form\.(\w+)\}\}$/.exec(text)?.[1] ?? ''] ?? fillText(text, values);
  return JSON.stringify(config, (_key, value: unknown) => (typeof value === 'string' ? fill(value) : value), 2);
}

/** The entry as one of our own automations. An entry that ships a program has no prompt. */
export function draftOf({ name, setup }: RecommendedAutomation, values: Values): AutomationDraft {
  const { cron, event } = setup?.form.triggers ?? {};
  const task = { prompt: fillText(setup?.prompt ?? '', values) };
  if (cron) return { name, task, trigger: { cron: String(cron.schedule?.default) } };
  const filter = setup?.filter && fillText(setup.filter, values);
  return { name, task, trigger: { webhook: 'github', events: [String(event?.on?.default ?? '*')], filter } };
}

/** For an entry with no form. The agent's answer is a proposal, like any other. */
export const setUpPrompt = ({ name, description, exampleImplementation }: RecommendedAutomation) =>
  `Help me set up this automation: ${name}. ${description}\n\nOne way to do it:\n${exampleImplementation}\n\n` +
  'Ask me what you need to know, then propose the automation.';
