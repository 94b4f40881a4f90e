import type { Mount } from '../backends/backend';
import type { Event } from '../common/events';
import type { Disposable } from '../common/lifetime';
import type { Shell } from '../common/shell';
import type { Work } from '../common/work';
import type { DiffStat, Place } from '../protocol/conversation';

export interface FileChange {
  /** From the checkout's root, with forward slashes. */
  path: string;
  hunks: { id: string }[];
}

/** Where a conversation's files are, with their checkpoints. A turn is named by any string that is unique to it. */
export declare class Checkout {
  readonly id: string;
  readonly place: Place;
  readonly shell: Shell;
  /** The user's folder. */
  readonly folder: string;
  /** Where the agent works: the counterpart of `folder`, which may lie below `root`. */
  readonly directory: string;
  readonly root: string;
  readonly branch: string | undefined;
  /** What a container needs to see. */
  readonly mounts: Mount[];
  /** `pending` may have changed: a turn ended, or work was kept, rejected, restored or landed, or is being watched. */
  readonly onDidChange: Event;

  /** Reports writes through `onDidChange` while anyone holds the result. */
  watch(): Disposable;
  /** Checkpoints before a message is sent, and rebuilds a missing worktree. Gives what the agent should be told. */
  beginTurn(turn: string): Promise<string | undefined>;
  /** Checkpoints after the latest turn. Safe to repeat, from any window. */
  endTurn(): Promise<void>;
  /** A stopped or waiting turn goes on, so what changes from now is the agent's again. */
  resumeTurn(): Promise<void>;
  turnStat(turn: string): Promise<DiffStat | undefined>;
  /** The size of the work that is neither kept, rejected nor landed. */
  pending(): Promise<DiffStat>;
  changes(): Promise<FileChange[]>;
  /** The changes as a unified diff, for another agent to read. */
  patch(): Promise<string>;
  reject(path: string, hunk?: string): Promise<void>;
  /** Puts the files back to just before that turn. */
  rewind(turn: string): Promise<void>;
  undoRewind(): Promise<void>;
  /** As uncommitted changes. */
  land(): Promise<{ conflicts: string[] }>;
  /** The paths on which landing both would conflict. */
  conflictsWith(other: Checkout): Promise<string[]>;
  /** Frees a worktree's disk; `restore` brings it back. */
  archive(): Promise<void>;
  restore(work?: Work): Promise<void>;
  /** Work that never landed stays on the branch that is returned. The user's own folder is never touched. */
  remove(): Promise<{ keptOn?: string }>;
}
