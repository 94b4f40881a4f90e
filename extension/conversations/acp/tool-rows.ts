import type { ServerEvent } from '../../backends/backend';
import type { CallView } from '../../protocol/gate';
import type { InlineDiff, ToolKind, ToolRow } from '../../protocol/rows';
import { clipOutput, inlineDiff, oneLine } from '../rows/clip';
import { editsIn, fieldsOf, resultOf, textIn, textOf, viewOf } from './calls';

type Fields = Omit<ToolRow, 'seq' | 'turn'>;

const TOOLS = new Map<string, ToolKind>([
  ['execute', 'command'],
  ['read', 'read'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['search', 'search'],
  ['fetch', 'browser'],
  ['switch_mode', 'plan'],
]);

/** What a row shows of a call that is still running. */
export function runningRow(id: string, { kind, title, command, path, output }: CallView): Fields {
  const tool = TOOLS.get(kind) ?? (title.startsWith('mcp') ? 'mcp' : 'other');
  const onFile = tool === 'read' || tool === 'edit';
  return {
    id: `call:${id}`,
    kind: 'tool',
    tool,
    state: 'running',
    title: oneLine(command ?? ((onFile && kind !== 'delete' && kind !== 'move' && path) || title)),
    ...(command && { input: clipOutput(command, id).output }),
    ...(onFile && { path }),
    output,
  };
}

/** The row for an `ACPToolCallEvent`, whether the gate passed it on or the agent ran without one. */
export function toolRow(event: ServerEvent): Fields {
  const edits = editsIn(event.content);
  const view = viewOf(textOf(event.tool_kind) ?? 'other', textOf(event.title) ?? '', event.raw_input, edits);
  const row = runningRow(String(event.tool_call_id), view);
  const { outcome, exitCode } = resultOf(event.raw_output);
  const failed = event.status === 'failed' || !!exitCode;
  const showsInput = !row.input && !row.path && Object.keys(fieldsOf(event.raw_input)).length > 0;
  return {
    ...row,
    state: outcome ?? (failed ? 'failed' : event.status === 'completed' ? 'done' : 'running'),
    ...(showsInput && { input: clipOutput(JSON.stringify(event.raw_input, null, 2), event.id).output }),
    ...clipOutput(acpOutput(event), event.id),
    exitCode,
    diff: edits.map(({ before = '', after }) => inlineDiff(before, after)).reduce(joinDiffs, undefined),
  };
}

/** The whole output of an `ACPToolCallEvent`. */
export function acpOutput(event: ServerEvent): string {
  return resultOf(event.raw_output).output ?? textIn(event.content);
}

function joinDiffs(first: InlineDiff | undefined, next: InlineDiff): InlineDiff {
  if (!first) return next;
  const patch = clipOutput(`${first.patch}\n${next.patch}`, '').output;
  return { patch, added: first.added + next.added, removed: first.removed + next.removed };
}
