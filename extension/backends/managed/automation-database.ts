import { exist } from '../../common/files';
import { layoutOf } from './layout';

const BUSY_MS = 2000;

/** Reads the service's own database, since starting the service to ask would take seconds and 350 MB. */
async function hasRow(home: string, query: string): Promise<boolean> {
  const path = layoutOf(home).automationDatabase;
  if (!(await exist(path))) return false;
  const { DatabaseSync } = await import('node:sqlite');
  const database = new DatabaseSync(path, { readOnly: true, timeout: BUSY_MS });
  try {
    // A first start that was cut short leaves a database without tables.
    const isSetUp = database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'automation_runs'").get();
    return isSetUp !== undefined && database.prepare(query).get() !== undefined;
  } finally {
    database.close();
  }
}

export const hasEnabledAutomations = (home: string) =>
  hasRow(home, 'SELECT 1 FROM automations WHERE enabled AND deleted_at IS NULL');

/** A run from before `since` died with its server, though its record says otherwise until it times out. */
export const hasUnfinishedRuns = (home: string, since: Date) =>
  hasRow(
    home,
    `SELECT 1 FROM automation_runs
     WHERE status = 'PENDING' OR (status = 'RUNNING' AND julianday(started_at) >= julianday('${since.toISOString()}'))`,
  );
