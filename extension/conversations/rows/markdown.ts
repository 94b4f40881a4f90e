import * as l10n from '@vscode/l10n';
import { stripVTControlCharacters } from 'node:util';
import { mask } from '../../common/mask';
import type { Row, ToolRow } from '../../protocol/rows';

/** A fence longer than any run of backticks inside, so that the text cannot close it. */
function fenced(text: string, language = ''): string {
  const longest = [...text.matchAll(/`{3,}/g)].reduce((length, [run]) => Math.max(length, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** `details` adds times, thoughts, output and diffs. */
export function toMarkdown(rows: Row[], { details }: { details: boolean }): string {
  const blocks = rows.flatMap((row): string[] => {
    switch (row.kind) {
      case 'user':
        return [
          `## ${l10n.t('You')}`,
          ...(details ? [`_${row.sentAt.slice(0, 16).replace('T', ' ')}_`] : []),
          row.text,
          ...(row.attachments ?? []).map((name) => `- ${name}`),
          `## ${l10n.t('Agent')}`,
        ];
      case 'agent':
        return [row.text];
      case 'thought':
        return details ? [row.text.replaceAll(/^/gm, '> ')] : [];
      case 'tool':
        return toolBlocks(row, details);
      case 'tasks':
        return [row.tasks.map(({ title, state }) => `- [${state === 'done' ? 'x' : ' '}] ${title}`).join('\n')];
      case 'goal':
        return [`> ${l10n.t('Goal, round {0} of {1}: {2}', row.round, row.rounds, row.objective)}`];
      case 'notice':
        return [`> ${row.text}`];
      case 'turnEnd':
        return [];
    }
  });
  return mask(blocks.map((block) => `${block}\n`).join('\n'));
}

function toolBlocks(row: ToolRow, details: boolean): string[] {
  const outcome = {
    running: l10n.t('not finished'),
    done: l10n.t('done'),
    failed: l10n.t('failed'),
    denied: l10n.t('denied'),
    interrupted: l10n.t('interrupted'),
  }[row.state];
  const subject = row.tool === 'command' ? fenced(row.input ?? row.title, 'sh') : fenced(row.title);
  const blocks = [`**${row.tool}** (${outcome})`, subject];
  if (details && row.diff) blocks.push(fenced(row.diff.patch, 'diff'));
  if (details && row.output?.trim()) blocks.push(fenced(stripVTControlCharacters(row.output)));
  return blocks;
}
