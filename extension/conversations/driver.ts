import type { Server } from '../backends/backend';
import type { Answer, ApprovalMode, Request } from '../protocol/conversation';

/** What differs between kinds of agent. The caller holds the conversation's lock, and has checked that the step fits. */
export interface Driver {
  /** Applies the mode from now on. Called before every run, and when the user changes it. */
  setApprovals(mode: ApprovalMode): Promise<void>;
  /** Answers that request and no other. Where that leaves the agent idle, the caller starts a run. */
  answer(request: Request, answer: Answer): Promise<void>;
  /** Clears away what the last run left unfinished, before anything new is logged. */
  tidy?(): Promise<void>;
  /** Called right before every run, once its message is logged. */
  prepareRun?(): Promise<void>;
  /** Ends the turn, keeping what was said and denying what waits. Returns once it is asked for. */
  stop(): Promise<void>;
  /** Makes the agent forget the turn that a user message began, and all after it. Gives a token for `remember`. */
  forget(cut: Cut): Promise<string>;
  remember(token: string): Promise<void>;
  setMode(mode: string): Promise<void>;
}

interface Cut {
  /** The id of the user's message. */
  event: string;
  /** How many turns stay. */
  keptTurns: number;
  /** Those turns as Markdown, for an agent that can only start afresh. */
  keptTranscript: () => Promise<string>;
}

export interface DriverTarget {
  server: Server;
  id: string;
}
