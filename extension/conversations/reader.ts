import * as l10n from '@vscode/l10n';
import type { Backend, Server, ServerEvent } from '../backends/backend';
import { CanvasError } from '../common/errors';
import type { Row, RowPage, UserRow } from '../protocol/rows';
import { acpOutput } from './acp/tool-rows';
import type { Feed } from './feed';
import type { Library } from './library/library';
import { readContent } from './message';
import type { Events } from './rows/events';
import { fold, type FoldRules } from './rows/fold';
import { Transcript } from './rows/transcript';
import { StoredLog } from './stored-log';

const PAGE = 60;
/** The most that the server gives in one page. */
const EVENTS_IN_A_PAGE = 100;

/** Reads any part of a transcript: the newest rows from memory, older ones from the library. */
export class Reader {
  constructor(
    private readonly id: string,
    private readonly feed: Feed,
    private readonly library?: Library,
  ) {}

  async page(from?: number, count = PAGE): Promise<RowPage> {
    await this.feed.loaded;
    const { total, start } = this.feed.transcript;
    const first = Math.min(total, Math.max(0, from ?? total - count));
    const end = Math.min(total, first + count);
    const older = first < start ? await this.library!.store.rows(this.id, first, Math.min(start, end)) : [];
    // Rows may have changed, or left memory, while the library answered.
    if (this.feed.transcript.start > start && end > start) return this.page(from, count);
    return { first, total: this.feed.transcript.total, rows: [...older, ...this.feed.transcript.slice(first, end)] };
  }

  async before(position = Infinity): Promise<Row[]> {
    return (await this.page(0, position)).rows;
  }

  async turn(turn: number): Promise<{ position: number; row: UserRow } | undefined> {
    await this.feed.loaded;
    const { transcript } = this.feed;
    const tail = transcript.slice(0);
    const index = tail.findIndex((row) => row.kind === 'user' && row.turn === turn);
    if (index >= 0) return { position: transcript.start + index, row: tail[index] as UserRow };
    return Number.isInteger(turn) ? this.library?.store.turn(this.id, turn) : undefined;
  }

  async existingTurn(turn: number): Promise<{ position: number; row: UserRow }> {
    const found = await this.turn(turn);
    if (!found) throw new CanvasError('no-turn', l10n.t('This conversation has no turn {0}.', String(turn)));
    return found;
  }

  async find(text: string): Promise<number[]> {
    await this.feed.save();
    return (text && (await this.library?.store.find(this.id, text))) || [];
  }
}

/** The end of a conversation that the library has never seen, to show while all of it is replayed. */
export async function preview(id: string, backend: Backend, rules: FoldRules): Promise<RowPage> {
  const transcript = new Transcript();
  // Turns cannot be numbered from the end, so nothing that acts on a turn is offered yet.
  (await lastEvents(id, backend)).forEach((event, seq) => fold(transcript, seq, event, rules));
  const rows = transcript.slice(0).flatMap((row) => (row.kind === 'turnEnd' ? [] : [{ ...row, turn: 0 }]));
  return { first: 0, total: rows.length, rows };
}

async function lastEvents(id: string, backend: Backend): Promise<ServerEvent[]> {
  const stored = await (await StoredLog.of(backend, id))?.slice(-EVENTS_IN_A_PAGE);
  if (stored) return stored;
  const { conversations } = (await backend.connect()).client;
  const { items } = await conversations.searchEvents(id, { limit: EVENTS_IN_A_PAGE, sort_order: 'TIMESTAMP_DESC' });
  return (items as ServerEvent[]).toReversed();
}

/** All that a clipped row's event holds. */
export async function wholeOutput(server: Server, id: string, eventId: string): Promise<string> {
  const event = (await server.client.conversations.getEvent(id, eventId)) as ServerEvent;
  const { observation } = event as Partial<Events['ObservationEvent']>;
  if (observation) return observation.new_content ?? readContent(observation.content).text;
  if (event.kind === 'ACPToolCallEvent') return acpOutput(event);
  const output = event.error ?? event.stdout ?? event;
  return typeof output === 'string' ? output : JSON.stringify(output, undefined, 2);
}
