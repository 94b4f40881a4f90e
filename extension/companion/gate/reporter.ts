import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { fieldsOf, listOf, textOf } from '../../conversations/acp/calls';
import { NOTE, type CallResult, type Note } from '../../protocol/gate';
import { Call } from './call';
import type { Fields } from './rpc';

/** Every report of a call's progress is stored, so they come ever less often, and hold only the end of its output. */
const PROGRESS = { firstMs: 250, growth: 1.2, longestMs: 10_000, characters: 2000 };
const LATE_REPORT_MS = 500;
const TASK_STATES = new Map<unknown, 'doing' | 'done'>([
  ['in_progress', 'doing'],
  ['completed', 'done'],
]);
/** Gemini CLI reports a change of mode as if the model had said it. */
const MODE_UPDATE = /^\[MODE_UPDATE\] \w+$/;

/** Passes one turn's updates to the server, in a form of which it keeps everything, in order. */
export class Reporter {
  /** All that the agent said. */
  reply = '';
  private pending?: { type: 'text' | 'thought'; text: string };
  private readonly calls = new Map<unknown, Call>();
  private readonly progress = new Map<Call, { delayMs: number; timer?: NodeJS.Timeout }>();

  constructor(private readonly send: (update: Fields) => void) {}

  update(update: Fields): void {
    const text = textOf(fieldsOf(update.content).text);
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (text && !MODE_UPDATE.test(text)) this.say('text', text);
        break;
      case 'agent_thought_chunk':
        if (text) this.say('thought', text);
        break;
      case 'tool_call':
      case 'tool_call_update':
        this.track(update, update.sessionUpdate === 'tool_call' ? 'start' : undefined);
        break;
      case 'plan': {
        const tasks = listOf(update.entries).map(({ content, status }) => ({
          title: textOf(content) ?? '',
          state: TASK_STATES.get(status) ?? ('todo' as const),
        }));
        this.note({ type: 'tasks', tasks });
      }
    }
  }

  /** The call that a request is about, shown in full. Gemini CLI mentions such a call nowhere else. */
  asked(fields: Fields): Call {
    const call = this.track({ ...fields, status: undefined }, 'request');
    if (this.progress.get(call)?.timer) this.reportProgress(call);
    return call;
  }

  /** Waits a moment for the agent's own report of a call. */
  async heardOf({ toolCallId }: Fields): Promise<void> {
    const deadline = Date.now() + LATE_REPORT_MS;
    while (!this.calls.has(toolCallId) && Date.now() < deadline) await sleep(5);
  }

  /** Adds to the conversation, after what the agent has said so far. */
  note(note: Note): void {
    this.flush();
    this.aside(note);
  }

  /** Sends what has no place among the agent's words, and so must not split them. */
  aside(note: Note): void {
    const call = { toolCallId: randomUUID(), title: `Agent Canvas: ${note.type}`, kind: 'other', status: 'completed' };
    this.send({ sessionUpdate: 'tool_call', ...call, rawInput: { [NOTE]: note } });
  }

  /** What the agent says next is a message of its own. */
  flush(): void {
    if (this.pending) this.aside(this.pending);
    this.pending = undefined;
  }

  close(call: Call, result: CallResult = call.result): void {
    if (call.closed) return;
    call.closed = true;
    clearTimeout(this.progress.get(call)?.timer);
    this.progress.delete(call);
    const status = result.outcome || call.status === 'failed' ? 'failed' : 'completed';
    this.send({ sessionUpdate: 'tool_call_update', ...call.fields, status, rawOutput: result });
  }

  /** Left to itself, the server would show every unfinished call as a success. */
  end(completed: boolean): void {
    this.flush();
    for (const call of this.progress.keys()) {
      const ran = completed && call.status !== 'pending';
      this.close(call, { ...call.result, outcome: ran ? undefined : 'interrupted' });
    }
  }

  private say(type: 'text' | 'thought', text: string): void {
    if (this.pending?.type !== type) {
      if (!text.trim()) return;
      this.flush();
    }
    (this.pending ??= { type, text: '' }).text += text;
    if (type === 'thought') return;
    this.reply += text;
    this.send({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  }

  private track(fields: Fields, once?: 'start' | 'request'): Call {
    const known = this.calls.get(fields.toolCallId);
    if (known?.closed && !once) return known;
    // An id that is used again names a new call, which must not be judged by the details of the last.
    if (once && known?.seen.has(once)) this.close(known);
    const call = known && !known.closed ? known : new Call();
    call.merge(fields);
    if (once) call.seen.add(once);
    if (call !== known) {
      this.flush();
      this.calls.set(fields.toolCallId, call);
      this.progress.set(call, { delayMs: PROGRESS.firstMs });
      this.send({ sessionUpdate: 'tool_call', ...call.fields, status: 'in_progress' });
    }
    const progress = this.progress.get(call)!;
    if (call.status === 'completed' || call.status === 'failed') this.close(call);
    else if (call === known) progress.timer ??= setTimeout(() => this.reportProgress(call), progress.delayMs);
    return call;
  }

  private reportProgress(call: Call): void {
    const { timer, delayMs } = this.progress.get(call)!;
    clearTimeout(timer);
    this.progress.set(call, { delayMs: Math.min(delayMs * PROGRESS.growth, PROGRESS.longestMs) });
    const output = call.result.output?.slice(-PROGRESS.characters);
    this.aside({ type: 'progress', id: call.id, call: { ...call.view, output } });
  }
}
