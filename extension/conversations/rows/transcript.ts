import { Emitter } from '../../common/events';
import type { AgentAbilities, ProposedAction, Request, Usage } from '../../protocol/conversation';
import type { Draft, Row } from '../../protocol/rows';

export type RowChange =
  { kind: 'put'; position: number; row: Row } | { kind: 'draft'; draft?: Draft } | { kind: 'reset' };

/** A row as a fold describes it; the transcript adds where it stands. */
export type NewRow = Row extends infer R ? (R extends Row ? Omit<R, 'seq' | 'turn'> : never) : never;

/** All that folding remembers besides rows. It is stored with them, so that folding resumes where it stopped. */
export interface FoldState {
  /** The last event folded. */
  seq: number;
  turn: number;
  /** The latest `UserRow.ordinal`. */
  messages: number;
  /** The server's own status. */
  execution: string;
  /** The event at which a run last began or ended. */
  executionSeq: number;
  /** Unanswered, oldest first. They are dropped when the run ends. */
  requests: Request[];
  /** OpenHands actions that have no outcome yet. Any run would carry them out. */
  proposed: { id: string; action: ProposedAction }[];
  abilities: AgentAbilities;
  usage?: Usage;
  costByDay?: Record<string, number>;
  turnStartedAt?: number;
  turnEndedAt?: number;
  /** A goal loop is going, also between its runs, or was cut short. */
  goal?: 'running' | 'interrupted';
  /** The ACP fold is passing over a prompt that the server sent again. */
  replaying?: boolean;
}

export const emptyState = (): FoldState => ({
  seq: -1,
  turn: 0,
  messages: 0,
  execution: 'idle',
  executionSeq: -1,
  requests: [],
  proposed: [],
  abilities: { commands: [], modes: [] },
});

/** The newest rows of a conversation, which are the ones that events can still change. */
export class Transcript {
  private readonly changes = new Emitter<RowChange>();
  readonly onDidChange = this.changes.event;
  private readonly positions = new Map<string, number>();
  private streaming?: Draft;

  /** `first` is the position of `tail[0]`. */
  constructor(
    readonly state = emptyState(),
    private first = 0,
    private readonly tail: Row[] = [],
  ) {
    tail.forEach((row, index) => this.positions.set(row.id, first + index));
  }

  get start(): number {
    return this.first;
  }

  get total(): number {
    return this.first + this.tail.length;
  }

  get last(): Row | undefined {
    return this.tail.at(-1);
  }

  get draft(): Draft | undefined {
    return this.streaming;
  }

  set draft(draft: Draft | undefined) {
    if (draft === this.streaming) return;
    this.streaming = draft;
    this.changes.fire({ kind: 'draft', draft });
  }

  get(id: string): Row | undefined {
    return this.tail[(this.positions.get(id) ?? -1) - this.first];
  }

  slice(from: number, to = this.total): Row[] {
    return this.tail.slice(Math.max(0, from - this.first), Math.max(0, to - this.first));
  }

  /** The rows of the turn in progress, newest first. */
  *currentTurn(): Generator<Row> {
    for (let index = this.tail.length - 1; this.tail[index]?.turn === this.state.turn; index--) yield this.tail[index]!;
  }

  /** Replaces the row that has this id, or else adds one. */
  put(fields: NewRow): void {
    const position = this.positions.get(fields.id) ?? this.total;
    const { seq, turn } = this.tail[position - this.first] ?? this.state;
    const row = { ...fields, seq, turn };
    this.tail[position - this.first] = row;
    this.positions.set(row.id, position);
    this.changes.fire({ kind: 'put', position, row });
  }

  /** Lets go of rows before a position, once they are stored. */
  forgetBefore(position: number): void {
    for (const row of this.tail.splice(0, position - this.first)) this.positions.delete(row.id);
    this.first = Math.max(this.first, position);
  }
}
