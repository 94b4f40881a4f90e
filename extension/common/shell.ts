import type { PlatformPath } from 'node:path';
import * as l10n from '@vscode/l10n';
import { CanvasError } from './errors';

/** The exit code of a program that was not found. */
export const NOT_FOUND = 127;

/** Removes the tree `$1` though it has read-only folders, as Go and Bazel make. No link is followed. */
export const FORCE_REMOVE =
  'rm -rf -- "$1" 2>/dev/null || { find "$1" -type d ! -perm -700 -exec chmod u+rwx {} \\; ; rm -rf -- "$1"; }';

export interface RunOptions {
  cwd?: string;
  /** Added to the machine's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  input?: Uint8Array | string;
  signal?: AbortSignal;
}

export interface RunResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** A machine's programs and files. Code written over this works the same here and on a remote backend. */
export interface Shell {
  /** Whether its paths name files on the disk of this process. */
  readonly local: boolean;
  /** The folder that holds everything we keep on that machine. */
  readonly home: string;
  readonly path: PlatformPath;
  /** Rejects only when cancelled or when the machine cannot be reached; a failing program gives its `code`. */
  run(argv: readonly string[], options?: RunOptions): Promise<RunResult>;
  /** `undefined` when there is no such file. */
  readFile(path: string): Promise<Buffer | undefined>;
  /**
   * Replaces the file in one step, making its parent folders. A private file's data is kept out of a remote server's
   * log of commands, at the cost of a round trip, unless it is `keyless`.
   */
  writeFile(path: string, data: Uint8Array | string, mode?: number, about?: { keyless?: boolean }): Promise<void>;
  /** Removes a file or a tree without following links. A missing one is no error. */
  remove(path: string): Promise<void>;
}

export function succeeded(result: RunResult): RunResult {
  if (result.code === 0) return result;
  throw new CanvasError(
    'remote-command',
    result.stderr.trim() || l10n.t('A command ended with code {0}.', result.code),
  );
}
