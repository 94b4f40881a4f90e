import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

export interface ToolCall {
  name: string;
  args: unknown;
}

/** One reply of the model. Its parts are sent in the order listed here. */
export interface Step {
  /** Answers with this HTTP failure and nothing else. Clients retry 429 and 5xx, and each try takes a step. */
  error?: { status: number; message: string };
  reasoning?: string | string[];
  /** An array is sent one item to a chunk. */
  text?: string | string[];
  /** Keeps the reply open, after its text and before its tool calls. */
  hold?: Hold;
  tools?: ToolCall[];
  /** The pause before each chunk. */
  paceMs?: number;
}

/** A request, as every wire format can describe it. */
export interface ModelRequest {
  model: string;
  stream: boolean;
  /** The names of the tools on offer. */
  tools: string[];
  /** Roles are `system`, `user`, `assistant` and `tool`. */
  messages: { role: string; text: string }[];
}

export interface RecordedRequest extends ModelRequest {
  url: string;
  headers: Record<string, string | string[] | undefined>;
  body: Record<string, unknown>;
}

export type Chunk = { type: 'reasoning' | 'text'; text: string } | ({ type: 'tool'; id: string } & ToolCall);

type Reply = Step | ((request: RecordedRequest) => Step | Promise<Step>);

/** A point in a reply at which the model waits for the test. */
export class Hold {
  private readonly arrival = Promise.withResolvers<void>();
  private readonly departure = Promise.withResolvers<void>();
  readonly reached = this.arrival.promise;

  release(): void {
    this.departure.resolve();
  }

  wait(): Promise<void> {
    this.arrival.resolve();
    return this.departure.promise;
  }
}

/** What the model says in one conversation, a step for each request. */
export class Script {
  readonly marker = `script-${randomUUID().slice(0, 8)}`;
  readonly requests: RecordedRequest[] = [];
  /** Requests that offer no tools, such as for a title or a summary. They take no step. */
  readonly sideCalls: RecordedRequest[] = [];
  aside: Reply = { text: 'Scripted title' };
  /** The reply once the steps have run out. */
  otherwise: Reply = { error: { status: 400, message: 'The script has no more steps.' } };

  constructor(private readonly steps: Reply[] = []) {}

  /** A user message that selects this script. */
  prompt(text = 'Do the task.'): string {
    return `${text} ${this.marker}`;
  }

  add(...steps: Reply[]): void {
    this.steps.push(...steps);
  }

  async answer(request: RecordedRequest): Promise<Step> {
    const isSideCall = request.tools.length === 0;
    (isSideCall ? this.sideCalls : this.requests).push(request);
    const reply = isSideCall ? this.aside : (this.steps.shift() ?? this.otherwise);
    return typeof reply === 'function' ? reply(request) : reply;
  }
}

export async function* chunksOf(step: Step): AsyncGenerator<Chunk> {
  for (const type of ['reasoning', 'text'] as const) {
    for (const text of [step[type] ?? []].flat()) {
      if (step.paceMs) await sleep(step.paceMs);
      yield { type, text };
    }
  }
  await step.hold?.wait();
  for (const call of step.tools ?? []) yield { type: 'tool', id: `call_${randomUUID().slice(0, 8)}`, ...call };
}
