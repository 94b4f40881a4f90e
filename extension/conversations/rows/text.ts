import type { Row } from '../../protocol/rows';

/** What search looks through: messages, commands and file names. */
export function searchableText(row: Row): string {
  switch (row.kind) {
    case 'user':
      return [row.text, ...(row.attachments ?? [])].join('\n');
    case 'agent':
    case 'notice':
      return row.text;
    case 'tool':
      return [row.tool === 'command' ? (row.input ?? row.title) : row.title, row.path !== row.title && row.path]
        .filter(Boolean)
        .join('\n');
    case 'tasks':
      return row.tasks.map(({ title }) => title).join('\n');
    case 'goal':
      return row.objective;
    default:
      return '';
  }
}

/** What find within a chat looks through: all that a row can show. */
export function shownText(row: Row): string {
  if (row.kind === 'thought') return row.text;
  const text = searchableText(row);
  return row.kind === 'tool' ? [text, row.output, row.diff?.patch].join('\n') : text;
}
