import type { Backend } from '../backends/backend';
import type { Checkout } from '../checkouts/checkout';
import type { Event } from '../common/events';
import type { Disposable } from '../common/lifetime';
import type {
  Answer,
  ConversationDetail,
  DiffStat,
  Marks,
  Message,
  RewindScope,
  Status,
  Summary,
} from '../protocol/conversation';
import type { Draft, RowPage } from '../protocol/rows';
import type { RowChange } from './rows/transcript';

export declare class Conversation {
  readonly id: string;
  readonly summary: Summary;
  readonly detail: ConversationDetail;
  readonly draft: Draft | undefined;
  readonly backend: Backend;
  /** `summary` or `detail` changed. */
  readonly onDidChange: Event;
  /** Fires while followed. After `reset`, read `rows` again. */
  readonly onDidChangeRows: Event<RowChange>;

  /** Keeps the rows live for as long as the result is held. */
  follow(): Disposable;
  /** Up to `count` rows from a position; by default the last page. Answers from the library, without a server. */
  rows(from?: number, count?: number): Promise<RowPage>;
  /** The positions of the rows that hold a text, whatever its case or accents. */
  find(text: string): Promise<number[]>;
  /** The whole output of a row that has `clippedFrom`. */
  wholeOutput(event: string): Promise<string>;
  markdown(): Promise<string>;
  checkout(): Promise<Checkout | undefined>;
  /** The checkout's name for a turn. */
  turnKey(turn: number): Promise<string | undefined>;
  turnStat(turn: number): Promise<DiffStat | undefined>;

  /** Mid-turn the message queues. While a request waits, it denies that request first. */
  send(message: Message): Promise<void>;
  /** Without text, removes the message. Editing one that failed retries it. */
  editQueued(id: string, text?: string): Promise<void>;
  stop(): Promise<void>;
  resume(): Promise<void>;
  answer(request: string, answer: Answer): Promise<void>;
  settled(): Promise<Status>;
  rewind(turn: number, scope?: RewindScope): Promise<void>;
  undoRewind(): Promise<void>;
  rename(title: string): Promise<void>;
  mark(marks: Partial<Marks>): Promise<void>;
  setMode(mode: string): Promise<void>;
  switchModel(model: string): Promise<void>;
  /** A side question, which stores nothing. */
  ask(question: string): Promise<string>;
  compact(): Promise<void>;
  pursueGoal(objective: string): Promise<void>;
}
