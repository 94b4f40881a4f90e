import type { Run } from '../../protocol/automations';

const COLUMNS = ['id', 'status', 'cause', 'started', 'ended', 'seconds', 'cost', 'detail', 'conversation'];

export async function exportRuns(runs: Run[], format: 'csv' | 'json'): Promise<string> {
  const rows = runs.map(({ id, status, cause, createdAt, endedAt, cost, detail, conversation }) => ({
    id,
    status,
    cause,
    started: new Date(createdAt).toISOString(),
    ended: endedAt && new Date(endedAt).toISOString(),
    seconds: endedAt && Math.round((endedAt - createdAt) / 1000),
    cost,
    detail,
    conversation,
  }));
  if (format === 'json') return `${JSON.stringify(rows, null, 2)}\n`;
  const { stringify } = await import('csv-stringify/sync');
  // A detail may quote an agent or a webhook, so it must not become a spreadsheet's formula.
  return stringify(rows, { header: true, columns: COLUMNS, bom: true, escape_formulas: true });
}
