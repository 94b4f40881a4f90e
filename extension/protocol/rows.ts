import type { Problem } from './problem';

interface RowBase {
  id: string;
  /** The log position of the event that began the row. */
  seq: number;
  /** Counted from 1; 0 before the first message. */
  turn: number;
}

export interface UserRow extends RowBase {
  kind: 'user';
  /** Counts the user's messages from 1, those of rewound turns too, so it is never used twice. */
  ordinal: number;
  /** In ISO form, by the server's clock, which names no time zone. */
  sentAt: string;
  text: string;
  /** Data URLs. */
  images?: string[];
  /** Names of what else was attached. */
  attachments?: string[];
  /** Skills that the message activated. */
  skills?: string[];
}

export interface AgentRow extends RowBase {
  kind: 'agent';
  /** Markdown. */
  text: string;
  critic?: { score: number; message?: string };
}

export interface ThoughtRow extends RowBase {
  kind: 'thought';
  text: string;
}

export type ToolKind =
  | 'command'
  | 'read'
  | 'edit'
  | 'search'
  | 'browser'
  | 'mcp'
  | 'delegate'
  | 'skill'
  | 'model'
  | 'plan'
  | 'hook'
  | 'other';

/** `running` includes waiting for approval. */
export type ToolState = 'running' | 'done' | 'failed' | 'denied' | 'interrupted';

export interface InlineDiff {
  /** Unified hunks, with no file header. */
  patch: string;
  added: number;
  removed: number;
}

export interface ToolRow extends RowBase {
  kind: 'tool';
  tool: ToolKind;
  /** The model's own id for the call. */
  call?: string;
  state: ToolState;
  /** One line: the command, the file or the tool's name. */
  title: string;
  /** The whole command, or the arguments. */
  input?: string;
  path?: string;
  /** ANSI text; Markdown for `delegate`, `skill` and `plan`. */
  output?: string;
  exitCode?: number;
  diff?: InlineDiff;
  /** A data URL. */
  image?: string;
  /** What the agent wants the user to see. */
  shows?: { path?: string; line?: number; url?: string };
  /** A task that the user can start as a child conversation. */
  offers?: string;
  /** Set when the output or diff is cut short: the event that holds all of it. */
  clippedFrom?: string;
}

export interface TasksRow extends RowBase {
  kind: 'tasks';
  tasks: { title: string; state: 'todo' | 'doing' | 'done'; notes?: string }[];
}

export interface GoalRow extends RowBase {
  kind: 'goal';
  objective: string;
  state: string;
  round: number;
  rounds: number;
  score?: number;
  missing?: string;
}

/** Errors, pauses, condensations, and kinds of event that we do not know. */
export interface NoticeRow extends RowBase {
  kind: 'notice';
  level: 'info' | 'error';
  text: string;
  detail?: string;
  fix?: Problem['fix'];
}

interface TurnEndRow extends RowBase {
  kind: 'turnEnd';
}

export type Row = UserRow | AgentRow | ThoughtRow | ToolRow | TasksRow | GoalRow | NoticeRow | TurnEndRow;

/** Consecutive rows, from position `first`, of a transcript that has `total`. */
export interface RowPage {
  first: number;
  total: number;
  rows: Row[];
}

/** The reply that is still streaming. It shows after the last row, and is gone once it has become one. */
export interface Draft {
  id: string;
  text: string;
  reasoning: string;
}

export interface SearchHit {
  conversation: string;
  /** The row's position; absent for a match in the title. */
  position?: number;
  excerpt: string;
}
