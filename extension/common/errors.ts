import { mask } from './mask';

/** A command that the user can run to put an error right. */
export interface Fix {
  label: string;
  command: string;
  args?: unknown[];
}

/** A failure that we can explain: the message names the cause, and `code` lets callers tell kinds apart. */
export class CanvasError extends Error {
  readonly fix?: Fix;

  constructor(
    readonly code: string,
    message: string,
    options: { fix?: Fix; cause?: unknown } = {},
  ) {
    super(mask(message), { cause: options.cause });
    this.fix = options.fix;
  }
}

/** Matches our own codes and Node's, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && (error.name === 'AbortError' || error.name === 'Canceled');
}

/** The text of anything thrown, safe to show or log. */
export function messageOf(error: unknown): string {
  return mask(error instanceof Error ? error.message : String(error));
}
