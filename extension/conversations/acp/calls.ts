import type { ProposedEdit } from '../../protocol/conversation';
import type { CallResult, CallView } from '../../protocol/gate';

/** Agents fill their messages freely, so with these three a value of the wrong shape counts as absent. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

export const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);
export const listOf = (value: unknown) => (Array.isArray(value) ? value.map(fieldsOf) : []);

const SHELL = /(^|[\\/])(ba|z|da)?sh$/;
const quote = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

export function commandIn(input: unknown): string | undefined {
  const { cmd, command = cmd, args } = fieldsOf(input);
  const rest = Array.isArray(args) ? args.map(String) : [];
  if (typeof command === 'string') return [command, ...rest.map(quote)].join(' ');
  if (!Array.isArray(command)) return undefined;
  const words = [...command.map(String), ...rest];
  const [program = '', flag = '', script] = words;
  return words.length === 3 && SHELL.test(program) && /^-l?c$/.test(flag) ? script : words.map(quote).join(' ');
}

export function pathsIn(input: unknown): string[] {
  return Object.entries(fieldsOf(input)).flatMap(([name, value]) =>
    /path$|^(file|filename|source|destination)$/i.test(name) && typeof value === 'string' ? [value] : [],
  );
}

/** Reads content as ACP spells it, and as the server stores it. */
export function editsIn(content: unknown): ProposedEdit[] {
  return listOf(content).flatMap(({ type, path, old_text, new_text, oldText = old_text, newText = new_text }) =>
    type === 'diff' && typeof path === 'string'
      ? [{ path, before: textOf(oldText), after: textOf(newText) ?? '' }]
      : [],
  );
}

export function textIn(content: unknown): string {
  return listOf(content)
    .flatMap((block) => textOf(fieldsOf(block.content).text) ?? [])
    .join('\n');
}

export function resultOf(rawOutput: unknown): CallResult {
  const { output, formatted_output, exit_code, exitCode = exit_code, outcome } = fieldsOf(rawOutput);
  return {
    output: textOf(rawOutput) ?? textOf(output) ?? textOf(formatted_output),
    exitCode: typeof exitCode === 'number' ? exitCode : undefined,
    outcome: outcome === 'denied' || outcome === 'interrupted' ? outcome : undefined,
  };
}

export function viewOf(kind: string, title: string, input: unknown, edits: ProposedEdit[]): CallView {
  const command = kind === 'execute' ? commandIn(input) : undefined;
  return { kind, title, command, path: edits[0]?.path ?? pathsIn(input)[0] };
}
