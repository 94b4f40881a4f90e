import type { Disposable } from '../common/lifetime';
import type { Shell } from '../common/shell';

export interface SetUpScript {
  /** The user's folder. */
  source: string;
  text: string;
  /** An earlier version of it was allowed. */
  changed: boolean;
}

export interface SetUpRun {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  signal?: AbortSignal;
}

/** What checkouts need from a window. The automation runner has none. */
export interface Editor {
  /** Saves the unsaved editors of files below a folder, so that the disk tells the whole story. */
  save(root: string): Promise<void>;
  /** Those files below a folder that have unsaved changes, as paths from it. */
  unsaved(root: string): string[];
  /** Reports writes below a folder of this machine, and to one more file. */
  watch(root: string, file: string, changed: () => void): Disposable;
  allowSetUp(script: SetUpScript): Promise<boolean>;
  /** Runs where the user can see it, and gives the exit code. */
  runSetUp(shell: Shell, run: SetUpRun): Promise<number>;
  warn(message: string): void;
}
