export type Status = 'working' | 'waiting' | 'idle' | 'failed';
export type Place = 'folder' | 'worktree' | 'container';
export type ApprovalMode = 'always' | 'risky' | 'never';

/** A profile's name, or any ACP program. */
export type AgentChoice = string | { command: string[] };

export interface DiffStat {
  files: number;
  added: number;
  removed: number;
}

export interface Attachment {
  name: string;
  /** A data URL, for an image that the model should see. */
  image?: string;
  /** Context given inline: a selection, problems, a diff, a small text file. */
  text?: string;
  /** Base64 bytes of a file to put on the backend, outside the checkout; the agent is told its path. */
  file?: string;
}

export interface Message {
  text: string;
  attachments?: Attachment[];
}

export interface Task {
  prompt: string;
  attachments?: Attachment[];
  /** A path on the backend's machine. */
  folder?: string;
  agent?: AgentChoice;
  model?: string;
  where?: Place;
  /** The ref that a worktree or container starts from. By default, the folder as it is now. */
  base?: string;
  approvals?: ApprovalMode;
  /** A backend's name or id. */
  backend?: string;
  /** Plans first, and edits nothing. */
  plan?: boolean;
  /** Sources of plugins for this conversation alone. */
  plugins?: string[];
  /** In US dollars. */
  spendingCap?: number;
}

/** What we keep in a conversation's tags, and the user may change. */
export interface Marks {
  pinned: boolean;
  archived: boolean;
  labels: string[];
  approvals: ApprovalMode;
  spendingCap?: number;
  /** Shared by the conversations of one race. */
  race?: string;
  /** The automation that started it. */
  automation?: string;
}

/** All that a list needs to know. */
export interface Summary extends Marks {
  id: string;
  title: string;
  status: Status;
  /** Its message waits for one of the server's run slots. */
  queued?: boolean;
  /** A backend's id. */
  backend: string;
  /** The agent's name, as shown and as `Task.agent` takes it. */
  agent: string;
  /** The program, where the agent is no profile. */
  command?: string[];
  agentKind: 'openhands' | 'acp';
  model?: string;
  place: Place;
  /** The user's folder. */
  folder: string;
  /** Where the agent really works. */
  directory: string;
  branch?: string;
  /** The id of its checkout, which a hand-off shares. Absent for conversations that another client started. */
  checkout?: string;
  parent?: string;
  /** It makes a plan, and edits nothing. */
  plan?: boolean;
  createdAt: number;
  updatedAt: number;
  /** When the latest turn began. */
  turnStartedAt?: number;
  /** One line on what it is doing now, or why it failed. */
  activity?: string;
  request?: { id: string; title: string };
  /** When the latest run ended. */
  turnEndedAt?: number;
  cost?: number;
  /** The cost by the day, such as `2027-01-31`, on the server's clock. */
  costByDay?: Record<string, number>;
  /** Work that is neither kept, rejected nor landed. */
  changes?: DiffStat;
  /** Its worktree or sandbox has work, kept or not, that has yet to land. */
  unlanded?: boolean;
  /** Its last turn was stopped before it finished. */
  stopped?: boolean;
}

export interface Usage {
  cost: number;
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
  /** Tokens in the latest model call, and how many the model can hold; 0 when unknown. */
  contextUsed: number;
  contextWindow: number;
}

/** One thing that an agent wants to do, exactly as it will happen. */
export interface ProposedAction {
  /** A `delegation` is leave for all that a sub-agent then does. */
  kind: 'command' | 'edit' | 'delegation' | 'other';
  /** The command line, or the tool's name and arguments. */
  detail: string;
  /** The agent's own account, which may mislead. */
  summary?: string;
  edit?: ProposedEdit;
  highRisk?: boolean;
}

export interface ProposedEdit {
  path: string;
  /** The whole file or an excerpt of it; absent for a new file. */
  before?: string;
  after: string;
}

export interface Question {
  id: string;
  text: string;
  choices?: { value: string; label: string; description?: string }[];
  multiple?: boolean;
}

/** What a conversation waits for: leave to act, or answers. */
export interface Request {
  id: string;
  title: string;
  actions: ProposedAction[];
  questions?: Question[];
  /** Names what "allow for this conversation" would cover, where that is offered. */
  allowKind?: string;
}

export interface Answer {
  allow: boolean;
  /** Also allow later requests of `Request.allowKind`. */
  always?: boolean;
  reason?: string;
  /** By question id. */
  replies?: Record<string, string | string[]>;
}

interface QueuedMessage extends Message {
  id: string;
  /** Why it could not be sent. It stays until it is retried or removed. */
  error?: string;
}

/** What the agent itself offers, as far as it has said. */
export interface AgentAbilities {
  commands: { name: string; description: string }[];
  modes: { id: string; name: string }[];
  mode?: string;
}

/** What an open chat shows around its rows. */
export interface ConversationDetail {
  summary: Summary;
  connected: boolean;
  request?: Request;
  queue: QueuedMessage[];
  usage?: Usage;
  abilities: AgentAbilities;
  /** The last run was stopped or cut short, and `resume` continues it. */
  canResume: boolean;
  canUndoRewind: boolean;
}

export type RewindScope = 'both' | 'files' | 'chat';
