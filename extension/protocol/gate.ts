import * as v from 'valibot';
import type { AgentAbilities, Request } from './conversation';
import type { TasksRow } from './rows';

/*
 * The gate is a program between the Agent Server and an ACP agent. Windows speak to it through files in its folder,
 * and it speaks back through the conversation's events, so neither side needs the other to be there.
 */

/** A file in a conversation's gate folder, in the envelope of `StoredFile`. */
export interface GateFile<T> {
  name: string;
  version: number;
  schema: v.GenericSchema<unknown, T>;
}

export const gateFile = <T>(name: string, schema: v.GenericSchema<unknown, T>): GateFile<T> => ({
  name: `${name}.json`,
  version: 1,
  schema,
});

/** What the gate knows about one of the presets. */
const Traits = v.object({
  /** The session mode in which it asks before it acts. */
  askingMode: v.optional(v.string()),
  /** Its mode for approvals of `never`, where the asking mode would also confine it. */
  freeMode: v.optional(v.string()),
  /** It gives a command only as the title of its call. */
  titleIsCommand: v.optional(v.boolean()),
  /** It goes on replaying a loaded session after it has answered. */
  replaysLate: v.optional(v.boolean()),
  /** The total of a session's cost starts from zero whenever the session is loaded. */
  costsByProcess: v.optional(v.boolean()),
  /** It reads its base URL from `CODEX_CONFIG` alone. */
  addressInConfig: v.optional(v.boolean()),
  /** Its own way to cut a session at a turn. Without one it starts afresh with the transcript. */
  fork: v.optional(v.picklist(['claude', 'codex'])),
  /** The `_meta` that opens its sessions. */
  sessionMeta: v.optional(v.record(v.string(), v.unknown())),
});
export type Traits = v.InferOutput<typeof Traits>;

const Launch = v.object({
  /** The checkout. */
  root: v.string(),
  env: v.record(v.string(), v.string()),
  /** Variables that the agent must not inherit. */
  withheld: v.array(v.string()),
  /** Both are absent for a program that we do not know. */
  preset: v.optional(v.string()),
  traits: v.optional(Traits),
});
export type Launch = v.InferOutput<typeof Launch>;

const Answer = v.object({
  allow: v.boolean(),
  always: v.optional(v.boolean()),
  reason: v.optional(v.string()),
  replies: v.optional(v.record(v.string(), v.union([v.string(), v.array(v.string())]))),
});

/** One line of history. A rewind begins a new one, just before the user's message `cut`. */
const Line = v.object({ id: v.string(), cut: v.optional(v.string()) });
export const FIRST_LINE: v.InferOutput<typeof Line> = { id: 'first' };

export const PLAN_MODE = 'plan';

/** The message that resumes a conversation. */
export const RESUME_PROMPT = 'Continue.';

/** The files that windows write. */
export const gateFiles = {
  launch: gateFile('launch', Launch),
  approvals: gateFile('approvals', v.picklist(['always', 'risky', 'never'])),
  /** The user's message that a run is for, and the failed ones that the server will send again before it. */
  run: gateFile('run', v.object({ message: v.string(), replays: v.array(v.string()) })),
  digests: gateFile('digests', v.record(v.string(), v.string())),
  /** Secrets that have changed. An empty one was removed. */
  secrets: gateFile('secrets', v.record(v.string(), v.string())),
  stop: gateFile('stop', v.literal(true)),
  mode: gateFile('mode', v.string()),
  line: gateFile('line', Line),
  answer: (request: string) => gateFile(`answers/${encodeURIComponent(request)}`, Answer),
  /** What was said on a line, as Markdown. The gate adds each turn. */
  history: (line: string) => gateFile(`history/${line}`, v.string()),
};

/** A tool call, whichever agent described it. */
export interface CallView {
  kind: string;
  title: string;
  command?: string;
  path?: string;
  output?: string;
}

/** What the server would drop. Each travels as a finished tool call whose input is `{ [NOTE]: note }`. */
export type Note =
  | { type: 'text' | 'thought'; text: string }
  | { type: 'progress'; id: string; call: CallView }
  | { type: 'tasks'; tasks: TasksRow['tasks'] }
  | { type: 'abilities'; abilities: Partial<AgentAbilities> }
  | { type: 'request'; request: Request }
  | { type: 'closed'; request: string }
  | { type: 'notice'; notice: Notice }
  /** The prompt was a replay, and another follows in the same run. */
  | { type: 'skipped' };

export type Notice = 'stopped' | 'stoppedEarly' | 'restarted' | 'reasonWaits' | 'limit' | 'refusal';

export const NOTE = 'agentCanvas';

/** Pi can only ask yes or no. A question with this title has a tool call, as JSON, for its message. */
export const WRAPPED_CALL = 'agent-canvas-tool-call';

/** The `allowKind` of edits inside the checkout, which the window puts into words. */
export const EDITS = '*edits';

/** The output of a call that the gate has closed. */
export interface CallResult {
  output?: string;
  exitCode?: number;
  outcome?: 'denied' | 'interrupted';
}
