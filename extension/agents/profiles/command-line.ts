import { homedir } from 'node:os';
import * as l10n from '@vscode/l10n';
import { split } from 'shlex';
import { invalid } from '../typed';

const QUOTED = /"[^"]*"|'[^']*'/g;
/** A drive, a share or a relative Windows path: its backslashes separate folders and escape nothing. */
const WINDOWS_PATH = /(^|[\s"'=])([a-z]:|\.{1,2}|\\)\\[^\s"']/i;

/** Reads a command as it is typed into a terminal. No shell runs it, so what only a shell could do is refused. */
export function parseCommand(typed: string): { command: string[]; env: Record<string, string> } {
  const line = typed
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/\\\r?\n/g, ' ')
    .trim()
    .replace(/^[$&]\s+/, '');
  const operator = /[|;<>&`\n]|\$[\w({]/.exec(line.replace(QUOTED, '').replace(/\\./g, ''))?.[0];
  if (operator) {
    const message = l10n.t(
      "The command is not run by a shell, so “{0}” has no meaning in it. Wrap it in sh -c '…'.",
      operator.replace('\n', '↵'),
    );
    throw invalid(message);
  }
  const words = wordsOf(line.replace(/\u00a0/g, ' '));
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  if (start < 0) throw invalid(l10n.t('Enter the command that starts the agent.'));
  return {
    command: words.slice(start).map((word) => word.replace(/^~(?=[/\\])/, homedir)),
    env: Object.fromEntries(words.slice(0, start).map((word) => word.split(/=(.*)/s, 2))),
  };
}

function wordsOf(line: string): string[] {
  const keepBackslashes = (part: string) => (part.startsWith("'") ? part : part.replaceAll('\\', '\\\\'));
  const escaped = WINDOWS_PATH.test(line) ? line.replace(/"[^"]*"|'[^']*'|\\/g, keepBackslashes) : line;
  try {
    return split(escaped);
  } catch {
    throw invalid(l10n.t('The command has a quote that is never closed.'));
  }
}

/** The word that tells a person which agent a command runs. */
export function programName(command: string[]): string {
  const names = command.filter((word) => !word.startsWith('-')).map((word) => word.split(/[/\\]/).at(-1)!);
  const isLauncher = (name: string) =>
    /^(node|npx|bunx?|deno|uvx?|python[\d.]*|tsx|env|run)(\.exe|\.cmd)?$/i.test(name);
  return (names.find((name) => !isLauncher(name)) ?? names[0] ?? '').replace(/(@[^@]*|\.\w{2,3})$/, '').slice(0, 60);
}
