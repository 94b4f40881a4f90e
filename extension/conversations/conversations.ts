import type { Event } from '../common/events';
import type { Work } from '../common/work';
import type { Marks, Summary, Task } from '../protocol/conversation';
import type { SearchHit } from '../protocol/rows';
import type { Conversation } from './conversation';

export interface StartOptions {
  id?: string;
  title?: string;
  marks?: Partial<Marks>;
  /** Works in that conversation's checkout, or with `turn` in a new worktree of it as it was before that turn. */
  from?: { conversation: Conversation; turn?: number };
}

/** Every conversation of every backend. */
export declare class Conversations {
  /** Resolves once the library's list is in. It waits for no server. */
  readonly loaded: Promise<void>;
  /** `current` is absent when it was deleted, and `previous` when it is new. */
  readonly onDidChange: Event<{ id: string; current?: Summary; previous?: Summary }>;
  summaries(): Summary[];
  /** Throws when there is none. */
  get(id: string): Conversation;
  /** Resolves once the first message is on its way. Never opens a dialog. */
  start(task: Task, options?: StartOptions, work?: Work): Promise<Conversation>;
  delete(id: string): Promise<{ keptOn?: string }>;
  search(text: string): Promise<SearchHit[]>;
}
