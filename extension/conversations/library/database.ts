import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type StatementSync } from 'node:sqlite';

const SCHEMA = `
  PRAGMA busy_timeout = 10000;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA secure_delete = FAST;
  CREATE TABLE IF NOT EXISTS conversations (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, listing TEXT, dropped TEXT NOT NULL DEFAULT '[]', state TEXT);
  CREATE TABLE IF NOT EXISTS rows (key INTEGER PRIMARY KEY, seq INTEGER NOT NULL, turn INTEGER, json TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS turns ON rows (key) WHERE turn IS NOT NULL;
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (text, content = '', contentless_delete = 1);
`;

/** A connection that prepares each statement once. Every window has one to the same file. */
export class Database {
  private readonly connection: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  constructor(file: string) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    this.connection = new DatabaseSync(file);
    try {
      this.connection.exec(SCHEMA);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  query<Result>(sql: string, ...values: (string | number | null)[]): Result[] {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.connection.prepare(sql)));
    // Node binds every number as a real, which FTS5 does not take for a rowid.
    return statement.all(...values.map((value) => (typeof value === 'number' ? BigInt(value) : value))) as Result[];
  }

  transaction<Result>(mode: 'DEFERRED' | 'IMMEDIATE', work: () => Result): Result {
    this.connection.exec(`BEGIN ${mode}`);
    try {
      const result = work();
      this.connection.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.connection.isTransaction) this.connection.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.connection.close();
  }
}
