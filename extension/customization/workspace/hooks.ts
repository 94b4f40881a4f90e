import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import { readJsonc } from '../../common/jsonc';
import type { Hook } from '../../protocol/workspace-code';

const EVENTS = ['pre_tool_use', 'post_tool_use', 'user_prompt_submit', 'session_start', 'session_end', 'stop'];

const text = v.pipe(
  v.string(),
  v.nonEmpty(() => l10n.t('it is empty')),
);
const whole = v.optional(v.pipe(v.number(), v.integer()));
const common = { name: v.optional(v.string()), timeout: whole };
const Definition = v.variant('type', [
  v.object({ ...common, type: v.optional(v.literal('command')), command: text, async: v.optional(v.boolean()) }),
  v.object({ ...common, type: v.literal('prompt'), prompt: text }),
  v.object({
    ...common,
    type: v.literal('agent'),
    system_prompt: v.optional(v.string()),
    tools: v.optional(v.array(v.string())),
    max_iterations: whole,
  }),
]);
const Matchers = v.array(v.object({ matcher: v.optional(v.string()), hooks: v.optional(v.array(Definition), []) }));

/** The server takes `PreToolUse` too, as Claude Code spells it. */
const EventName = v.pipe(
  v.string(),
  v.transform((name) => name.replaceAll(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase()),
  v.check(
    (name) => EVENTS.includes(name),
    () => l10n.t('the events are {0}', EVENTS.join(', ')),
  ),
);

const HooksFile = v.pipe(
  v.record(v.string(), v.unknown()),
  v.transform((file) => file.hooks ?? file),
  v.record(EventName, Matchers),
);

export type HookConfig = Record<
  string,
  {
    matcher?: string;
    hooks: { type?: string; command?: string; prompt?: string | null; system_prompt?: string | null }[];
  }[]
>;

/** The server's own reader takes a file with any mistake, or a BOM, for no hooks at all, and does not say so. */
export const parseHooks = (file: string, bytes: Uint8Array): HookConfig => readJsonc(file, bytes, HooksFile);

export function listHooks(config: HookConfig): Hook[] {
  return Object.entries(config).flatMap(([event, matchers]) =>
    matchers.flatMap(({ matcher, hooks }) =>
      hooks.map((hook) => ({
        event,
        matcher: matcher || '*',
        type: hook.type ?? 'command',
        action: hook.command || hook.prompt || hook.system_prompt || '',
      })),
    ),
  );
}

const SCRIPT = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|ps1|bat|cmd)$|^(\.\/|\.openhands\/)/;
const PROJECT_DIR = /^\$\{?\w+_PROJECT_DIR\}?\//;

/** The words of the hooks' commands that look like scripts of the repository. */
export function scriptsOf(hooks: Hook[]): string[] {
  const words = hooks
    .filter(({ type }) => type === 'command')
    .flatMap(({ action }) => action.match(/(?:"[^"]*"|'[^']*'|[^\s;&|<>()"'])+/g) ?? [])
    .map((word) => word.replaceAll(/["']/g, '').replace(PROJECT_DIR, './'));
  return [...new Set(words.filter((word) => SCRIPT.test(word) && !/^[/~$]/.test(word)))];
}
