import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import { limits } from '../../../config/defaults.json';
import { editsIn, fieldsOf, listOf, pathsIn, resultOf, textIn, textOf, viewOf } from '../../conversations/acp/calls';
import type { ProposedEdit } from '../../protocol/conversation';
import type { CallResult, CallView } from '../../protocol/gate';
import type { Fields } from './rpc';

/** The server drops a call of any other kind. */
const KINDS = ['read', 'edit', 'delete', 'move', 'search', 'execute', 'think', 'fetch', 'switch_mode', 'other'];

const Arguments = v.pipe(v.string(), v.startsWith('{'), v.parseJson());

/** All that an agent has said about one tool call, which may come in many pieces. */
export class Call {
  /** Ours, since simple agents use one id over and over. */
  readonly id = randomUUID();
  kind = 'other';
  title = '';
  input: unknown;
  edits: ProposedEdit[] = [];
  text = '';
  status = 'pending';
  closed = false;
  /** The messages that come only once for a call. */
  readonly seen = new Set<'start' | 'request'>();
  private locations: string[] = [];
  private hasInput = false;
  private streamed = '';
  private reported: CallResult = {};

  merge({ kind, title, status, rawInput, rawOutput, content, locations, _meta }: Fields): void {
    if (typeof kind === 'string' && kind !== 'other' && KINDS.includes(kind)) this.kind = kind;
    this.title = textOf(title) || this.title;
    this.status = textOf(status) ?? this.status;

    if (rawOutput) this.reported = resultOf(rawOutput);
    if (locations) this.locations = listOf(locations).flatMap(({ path }) => textOf(path) ?? []);
    const text = textIn(content);
    // Until a call is allowed, Kimi Code gives its arguments only as text.
    const written = !rawInput && !this.hasInput && this.status === 'pending' ? v.safeParse(Arguments, text) : undefined;
    this.input = written?.success ? written.output : (rawInput ?? this.input);
    this.hasInput ||= !!rawInput;
    if (content && !written?.success) this.text = text;
    const edits = editsIn(content);
    if (edits.length > 0) this.edits = edits;

    // The conventions by which Codex and Pi stream a command's output.
    const { terminal_output_delta, terminal_output = terminal_output_delta, terminal_exit } = fieldsOf(_meta);
    this.streamed = (this.streamed + (textOf(fieldsOf(terminal_output).data) ?? '')).slice(-limits.acpOutputCharacters);
    this.reported.exitCode ??= resultOf(terminal_exit).exitCode;
  }

  /** Every file that it names. */
  get paths(): string[] {
    return [...new Set([...this.edits.map(({ path }) => path), ...pathsIn(this.input), ...this.locations])];
  }

  get view(): CallView {
    return { ...viewOf(this.kind, this.title || this.kind, this.input, this.edits), path: this.paths[0] };
  }

  get result(): CallResult {
    const output = this.reported.output || this.streamed || this.text;
    return { output: output.slice(-limits.acpOutputCharacters), exitCode: this.reported.exitCode };
  }

  /** The call as the server takes it. It keeps no locations, so the path goes with the input. */
  get fields(): Fields {
    const { title, path } = this.view;
    const content = this.edits.map(({ path, before, after }) => ({
      type: 'diff',
      path,
      oldText: before,
      newText: after,
    }));
    const rawInput = path && pathsIn(this.input).length === 0 ? { ...fieldsOf(this.input), path } : this.input;
    return { toolCallId: this.id, kind: this.kind, title, rawInput, content };
  }
}
