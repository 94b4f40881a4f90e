import type { Channel } from './channel';
import type {
  Answer,
  ApprovalMode,
  Attachment,
  ConversationDetail,
  DiffStat,
  Message,
  Place,
  ProposedAction,
  Request,
  Summary,
  Task,
} from './conversation';
import type { Problem } from './problem';
import type { InlineDiff, Row } from './rows';

/** Rows are asked for in pages that begin at a multiple of this. */
export const PAGE_ROWS = 100;

/** The first position of the page that holds a position. */
export const pageOf = (position: number) => position - (position % PAGE_ROWS);

/** An edit crosses as its diff, since the files may be large. */
export interface ShownAction extends Omit<ProposedAction, 'edit'> {
  edit?: { path: string; diff: InlineDiff };
}

export interface ShownRequest extends Omit<Request, 'actions'> {
  actions: ShownAction[];
}

export interface ChatDetail extends Omit<ConversationDetail, 'request' | 'queue'> {
  request?: ShownRequest;
  queue: { id: string; text: string; attachments: string[]; error?: string }[];
  backend: { name: string; isHere: boolean };
}

/** A file that waits for review. */
export interface ChangedFile {
  path: string;
  added: number;
  removed: number;
  deleted: boolean;
}

/** How many characters of the last text stay, and what follows them. */
export type TextPatch = [kept: number, added: string];

export interface ChatPatch {
  conversation: string;
  /** 0 replaces all that the page knows; any other follows the one before. */
  number: number;
  total: number;
  rows?: [position: number, row: Row][];
  /** `null` when the draft is gone. */
  draft?: { id: string; text: TextPatch; reasoning: TextPatch } | null;
  detail?: ChatDetail;
}

/** What the chips of a new conversation say. What is absent follows the defaults. */
export interface Choices extends Pick<
  Task,
  'folder' | 'model' | 'where' | 'base' | 'approvals' | 'backend' | 'plan' | 'plugins'
> {
  agent?: string;
}

/** What a composer holds. */
export interface Unsent {
  text: string;
  attachments: Attachment[];
  choices: Choices;
}

/** What a chat with no conversation offers. */
export interface Home {
  /** The default comes first. */
  agents: { name: string; model?: string; ready: boolean; backend?: string }[];
  /** The managed one comes first. */
  backends: { id: string; name: string }[];
  folders: string[];
  where: Place;
  approvals: ApprovalMode;
  /** Conversations at work in the user's own folders. */
  busy: Pick<Summary, 'backend' | 'folder' | 'title'>[];
  recent: Summary[];
}

/** What a composer is about: a conversation, or the choices for a new one. */
export type Scope = string | Choices;

/** How a path is written in a message. */
export const mentionOf = (path: string) => (/\s/.test(path) ? `@"${path}" ` : `@${path} `);

export type ContextKind = 'selection' | 'problems' | 'changes';

/** Commands of the editor that a chat has buttons for. */
type ChatCommand = 'review' | 'land' | 'rewind' | 'undoRewind' | 'branch' | 'openTerminal' | 'openProposedEdit';

export interface ConversationHost {
  send(conversation: string, message: Message): void;
  editQueued(conversation: string, id: string, text?: string): void;
  stop(conversation: string): void;
  resume(conversation: string): void;
  answer(conversation: string, request: string, answer: Answer): void;
  rewind(conversation: string, turn: number): void;
  setApprovals(conversation: string, mode: ApprovalMode): void;
  setMode(conversation: string, mode: string): void;
  switchModel(conversation: string, model: string): void;
  ask(conversation: string, question: string): string;
  compact(conversation: string): void;
  pursueGoal(conversation: string, objective: string): void;
  /** Both give the conversation that goes on, which may be a new one in the same checkout. */
  plan(conversation: string, prompt: string): string;
  build(conversation: string): string;
  /** Gives the new conversation. */
  startChild(conversation: string, prompt: string): string;
  find(conversation: string, text: string): number[];
  turnStat(conversation: string, turn: number): DiffStat | undefined;
}

export interface ComposerHost {
  /** Without a conversation, for the workspace's next one. */
  loadUnsent(conversation?: string): Unsent | undefined;
  saveUnsent(conversation: string | undefined, changed: Partial<Unsent>): void;
  warm(scope: Scope): void;
  models(scope: Scope): { id: string; label: string }[];
  /** Empty when the folder is no repository. */
  branches(scope: Scope): string[];
  skills(scope: Scope): { name: string; description: string }[];
  /** Files, and folders with a closing slash. */
  paths(scope: Scope, query: string): string[];
}

export interface EditorHost {
  run(command: ChatCommand, conversation: string, argument?: unknown): void;
  openFile(conversation: string, path: string, line?: number): void;
  openOutput(conversation: string, event: string): void;
  openPlan(conversation: string): void;
  context(scope: Scope, kind: ContextKind): Attachment;
  /** Gives the paths to mention, for what was dragged from the editor's own views. */
  dropped(scope: Scope, uris: string[]): string[];
  pickFolder(choices: Choices): string | undefined;
  /** Makes an empty one on this machine. */
  newFolder(): string;
}

export interface ChatHost extends ConversationHost, ComposerHost, EditorHost {
  /** The page is listening, or has missed a patch. */
  ready(): void;
  focused(): void;
  open(conversation: string): void;
  /** The rows come in a patch. */
  load(conversation: string, first: number): void;
  /** While wanted, `changedFiles` is called at each change. */
  listChanges(conversation: string, wanted: boolean): void;
  start(task: Task): void;
  cancelStart(): void;
}

/** What the editor asks of a chat, besides showing a conversation. */
export interface Intent {
  position?: number;
  /** Joins what the composer holds, as it takes the focus. */
  add?: Partial<Unsent>;
  focus?: 'composer' | 'find';
}

export interface ChatView {
  /** With the first patch, if that is ready, so that the page is drawn once. */
  show(conversation: string | undefined, intent: Intent, detail?: ChatDetail, first?: ChatPatch): void;
  patch(patch: ChatPatch): void;
  /** The latest first, up to a limit, and the size of all. */
  changedFiles(conversation: string, files: ChangedFile[], stat: DiffStat): void;
  home(home: Home): void;
  /** What a start is waiting for. */
  progress(message: string): void;
  fail(problem: Problem): void;
}

export const chatChannel: Channel<ChatHost, ChatView> = { name: 'chat' };
