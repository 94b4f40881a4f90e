import type { Channel } from './channel';
import type { Problem } from './problem';

/** What every page may ask of the editor. */
export interface FrameHost {
  /** Runs a fix that the host has offered. */
  runFix(fix: NonNullable<Problem['fix']>): void;
  /** Opens an http, https or mailto link, and ignores any other. */
  openLink(url: string): void;
  copy(text: string): void;
}

export const frameChannel: Channel<FrameHost, { chime(): void }> = { name: 'frame' };
