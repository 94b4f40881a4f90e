import type { Row, SearchHit, UserRow } from '../../protocol/rows';
import { folded } from '../../protocol/text';
import type { Listing, Span } from '../listing';
import { searchableText, shownText } from '../rows/text';
import { emptyState, type FoldState } from '../rows/transcript';
import type { Database } from './database';
import { excerptOf, toMatch, toWords } from './words';

/** A row's key is its conversation's number and its position, so that a conversation is one range of keys. */
const SLOTS = 2 ** 24;
const FIND_LASTS_MS = 60_000;

export interface Snapshot {
  state: FoldState;
  first: number;
  rows: Row[];
}

export interface Progress {
  dropped: Span[];
  /** The last event that the previous save, or the snapshot, had folded. */
  since: number;
  state: FoldState;
  rows: [position: number, row: Row][];
}

interface Entry {
  base: number;
  dropped: string;
  state: string | null;
}

/** Listings, rows and their words. All of it can be made again from the servers. */
export class Store {
  /** Serves the next keys of a query. */
  private lastFoundIn?: { id: string; version: string; texts: string[]; expiry: NodeJS.Timeout };

  constructor(private readonly db: Database) {}

  /** As JSON, which crosses to the other thread faster than objects do. */
  listings(): string {
    const found = this.db.query<{ listing: string }>('SELECT listing FROM conversations WHERE listing IS NOT NULL');
    return `[${found.map(({ listing }) => listing).join()}]`;
  }

  saveListings(listings: Listing[]): void {
    const sql = 'INSERT INTO conversations (id, listing) VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET listing = ?2';
    this.db.transaction('IMMEDIATE', () => {
      for (const listing of listings) this.db.query(sql, listing.summary.id, JSON.stringify(listing));
    });
  }

  remove(id: string): void {
    this.db.transaction('IMMEDIATE', () => {
      const entry = this.entry(id);
      if (entry) this.cut(entry, 0);
      this.db.query('DELETE FROM conversations WHERE id = ?', id);
    });
  }

  /** The last rows, and where folding goes on. Rows that were folded with other spans dropped are cut off first. */
  load(id: string, dropped: Span[], count: number): Snapshot {
    if ((this.entry(id)?.dropped ?? '[]') !== JSON.stringify(dropped)) {
      this.db.transaction('IMMEDIATE', () => this.redrop(id, dropped));
    }
    return this.db.transaction('DEFERRED', () => {
      const entry = this.entry(id);
      if (!entry?.state) return { state: emptyState(), first: 0, rows: [] };
      const sql = 'SELECT key, json FROM rows WHERE key >= ? AND key < ? ORDER BY key DESC LIMIT ?';
      const tail = this.db.query<{ key: number; json: string }>(sql, entry.base, entry.base + SLOTS, count).reverse();
      return {
        state: JSON.parse(entry.state) as FoldState,
        first: (tail[0]?.key ?? 0) % SLOTS,
        rows: tail.map(parseRow),
      };
    });
  }

  /** False when the rows do not join on to those that are here, and the caller has to load again. */
  save(id: string, { dropped, since, state, rows }: Progress): boolean {
    return this.db.transaction('IMMEDIATE', () => {
      const entry = this.entry(id);
      // Deleted, or rewound in another window: the caller is about to hear of it.
      if (entry?.dropped !== JSON.stringify(dropped)) return true;
      const stored = entry.state ? (JSON.parse(entry.state) as FoldState).seq : -1;
      if (stored < since) return false;
      // Another window is ahead, and has written the same rows.
      if (stored >= state.seq) return true;
      for (const [position, row] of rows) {
        const key = entry.base + position;
        const turn = row.kind === 'user' ? row.turn : null;
        this.db.query('INSERT OR REPLACE INTO rows VALUES (?, ?, ?, ?)', key, row.seq, turn, JSON.stringify(row));
        const words = toWords(searchableText(row));
        if (words) this.db.query('INSERT OR REPLACE INTO words (rowid, text) VALUES (?, ?)', key, words);
      }
      this.db.query('UPDATE conversations SET state = ? WHERE id = ?', JSON.stringify(state), id);
      return true;
    });
  }

  rows(id: string, from: number, to: number): Row[] {
    const base = this.entry(id)?.base;
    if (base === undefined) return [];
    const sql = 'SELECT json FROM rows WHERE key >= ? AND key < ? ORDER BY key';
    return this.db.query<{ json: string }>(sql, base + from, base + Math.min(to, SLOTS)).map(parseRow);
  }

  /** The message that began a turn, and its position. */
  turn(id: string, turn: number): { position: number; row: UserRow } | undefined {
    const entry = this.entry(id);
    return entry && this.lastMessage(entry, 'turn = ?', turn);
  }

  find(id: string, text: string): number[] {
    const version = JSON.stringify(this.entry(id));
    let read = this.lastFoundIn;
    if (read?.id !== id || read.version !== version) {
      const texts = this.rows(id, 0, SLOTS).map((row) => folded(shownText(row)));
      clearTimeout(read?.expiry);
      const expiry = setTimeout(() => (this.lastFoundIn = undefined), FIND_LASTS_MS).unref();
      read = this.lastFoundIn = { id, version, texts, expiry };
    }
    const wanted = folded(text);
    return read.texts.flatMap((shown, position) => (shown.includes(wanted) ? [position] : []));
  }

  /** The latest matching row of each conversation. Only the first `excerpts` of the newest are read. */
  search(query: string, excerpts: number): SearchHit[] {
    const match = toMatch(query);
    if (!match) return [];
    const sql = `SELECT id, key FROM (SELECT max(rowid) AS key FROM words WHERE words MATCH ? GROUP BY rowid / ${SLOTS})
      JOIN conversations ON number = key / ${SLOTS} ORDER BY number DESC`;
    return this.db.query<{ id: string; key: number }>(sql, match).map(({ id, key }, index) => {
      const [row] = index < excerpts ? this.db.query<{ json: string }>('SELECT json FROM rows WHERE key = ?', key) : [];
      return {
        conversation: id,
        position: key % SLOTS,
        excerpt: row ? excerptOf(searchableText(parseRow(row)), query) : '',
      };
    });
  }

  private entry(id: string): Entry | undefined {
    return this.db.query<Entry>(
      `SELECT number * ${SLOTS} AS base, dropped, state FROM conversations WHERE id = ?`,
      id,
    )[0];
  }

  private lastMessage({ base }: Entry, condition: string, value: number) {
    const sql = `SELECT key, json FROM rows INDEXED BY turns
      WHERE turn IS NOT NULL AND key >= ? AND key < ? AND ${condition} ORDER BY key DESC LIMIT 1`;
    const [found] = this.db.query<{ key: number; json: string }>(sql, base, base + SLOTS, value);
    return found && { position: found.key - base, row: parseRow(found) as UserRow };
  }

  /** Goes back to the start of the last turn that both sets of spans agree on, so that only the rest is folded again. */
  private redrop(id: string, dropped: Span[]): void {
    const entry = this.entry(id);
    if (!entry) return;
    const [before, after] = [JSON.parse(entry.dropped) as Span[], dropped].map((spans) => new Set(spans.map(String)));
    const differing = [...before!, ...after!].filter((span) => before!.has(span) !== after!.has(span));
    const kept = this.lastMessage(entry, 'seq <= ?', Math.min(2 ** 31, ...differing.map((span) => parseInt(span))));
    this.cut(entry, kept?.position ?? 0);
    const { abilities, costByDay } = entry.state ? (JSON.parse(entry.state) as FoldState) : emptyState();
    const state = kept && {
      ...emptyState(),
      abilities,
      costByDay,
      seq: kept.row.seq - 1,
      turn: kept.row.turn - 1,
      messages: kept.row.ordinal - 1,
    };
    const sql = 'UPDATE conversations SET dropped = ?, state = ? WHERE id = ?';
    this.db.query(sql, JSON.stringify(dropped), state ? JSON.stringify(state) : null, id);
  }

  private cut({ base }: Entry, position: number): void {
    this.db.query('DELETE FROM rows WHERE key >= ? AND key < ?', base + position, base + SLOTS);
    this.db.query('DELETE FROM words WHERE rowid >= ? AND rowid < ?', base + position, base + SLOTS);
  }
}

const parseRow = ({ json }: { json: string }) => JSON.parse(json) as Row;
