import type { ProposedAction, ProposedEdit } from '../../protocol/conversation';
import type { ToolKind, ToolRow } from '../../protocol/rows';
import { readContent } from '../message';
import { CHILD_TOOL, SHOW_TOOL } from '../openhands/client-tools';
import { UNATTENDED_TOOLS } from '../openhands/policy';
import { clipOutput, inlineDiff, oneLine } from './clip';
import type { Action, Known } from './events';

/** How each OpenHands tool is shown, by the kind of its action. The first match wins. */
const KINDS: [RegExp, ToolKind][] = [
  [/^(Terminal|ExecuteBash)/, 'command'],
  [/^PlanningFileEditor/, 'plan'],
  [/^(FileEditor|StrReplaceEditor|EditAction|WriteFile|ApplyPatch)/, 'edit'],
  [/^(ReadFile|ListDirectory|ClientAction_show_in_editor)/, 'read'],
  [/^(Glob|Grep)/, 'search'],
  [/^Browser/, 'browser'],
  [/^MCPTool/, 'mcp'],
  [/^(TaskAction|Delegate|Workflow|StartChildConversation|ClientAction_propose_child)/, 'delegate'],
  [/^InvokeSkill/, 'skill'],
  [/SwitchLLM/, 'model'],
];

function kindOf(action: Action | null): ToolKind {
  const kind = KINDS.find(([pattern]) => pattern.test(action?.kind ?? ''))?.[1] ?? 'other';
  return (kind === 'edit' || kind === 'plan') && action?.command === 'view' ? 'read' : kind;
}

function argumentsOf({ action, tool_call }: Known<'ActionEvent'>): string {
  if (!action) return tool_call?.arguments ?? '';
  const { kind: _kind, data, ...fields } = action;
  return JSON.stringify(data ?? fields, (_name, value: unknown) => value ?? undefined, 2);
}

export function toolRow(event: Known<'ActionEvent'>): Omit<ToolRow, 'seq' | 'turn'> {
  const { action, tool_name: name } = event;
  const tool = kindOf(action);
  const path = action?.path ?? action?.file_path ?? undefined;
  const subject = {
    command: action?.command,
    read: path ?? action?.url,
    edit: path,
    plan: path,
    search: action?.pattern,
    browser: action?.url,
    delegate: action?.description ?? action?.task,
    skill: action?.name,
    model: action?.profile_name,
  }[tool as string];
  const isFile = path !== undefined && subject === path;
  const input = tool === 'command' ? (action?.command ?? '') : isFile ? undefined : argumentsOf(event);
  return {
    id: event.id,
    kind: 'tool',
    tool,
    call: event.tool_call_id,
    state: 'running',
    title: oneLine(subject || name),
    input: input && clipOutput(input, event.id).output,
    path: isFile ? path : undefined,
    shows:
      name === SHOW_TOOL.name ? { path, line: action?.line ?? undefined, url: action?.url ?? undefined } : undefined,
    offers: (name === CHILD_TOOL.name && action?.task) || undefined,
  };
}

export function outcomeOf({ id, observation }: Known<'ObservationEvent'>, tool: ToolKind): Partial<ToolRow> {
  const { text, images } = readContent(observation.content);
  const { exit_code: exitCode, screenshot_data: screenshot, old_content: before, new_content: after } = observation;
  // The terminal reports -1 for a command that is still going.
  const failed = observation.is_error || (exitCode ?? 0) > 0;
  const common = { state: failed ? 'failed' : 'done', exitCode: exitCode ?? undefined } as const;
  if (!failed && typeof after === 'string') {
    if (tool === 'plan') return { ...common, ...clipOutput(after, id) };
    if (tool === 'edit') {
      const diff = inlineDiff(before ?? '', after);
      return { ...common, diff, clippedFrom: diff.patch.endsWith('\n…') ? id : undefined };
    }
  }
  const format = screenshot?.startsWith('/9j/') ? 'jpeg' : 'png';
  return {
    ...common,
    ...clipOutput(text, id),
    image: screenshot ? `data:image/${format};base64,${screenshot}` : images[0],
  };
}

function editOf(action: Action): ProposedEdit | undefined {
  const path = action.path ?? action.file_path;
  const whole = action.file_text ?? action.content;
  const before = action.old_str ?? action.old_string;
  const after = action.new_str ?? action.new_string;
  if (!path) return undefined;
  if (action.command === 'str_replace' || action.kind === 'EditAction')
    return { path, before: before ?? '', after: after ?? '' };
  if (action.command === 'insert') return { path, before: '', after: after ?? '' };
  return action.command !== 'undo_edit' && typeof whole === 'string' ? { path, after: whole } : undefined;
}

/** What would run, taken from the action itself and never from the model's account of it. */
export function proposalOf(event: Known<'ActionEvent'>, action: Action): ProposedAction {
  const tool = kindOf(action);
  // Where the model gives no summary, the server fills in the call itself.
  const summary = event.summary?.startsWith(`${event.tool_name}: {`) ? undefined : (event.summary ?? undefined);
  const about = { summary, highRisk: event.security_risk === 'HIGH' };
  if (tool === 'command') return { kind: 'command', detail: action.command ?? '', ...about };
  const edit = tool === 'edit' || tool === 'plan' ? editOf(action) : undefined;
  if (edit) return { kind: 'edit', detail: edit.path, edit, ...about };
  const kind = UNATTENDED_TOOLS.includes(event.tool_name) ? 'delegation' : 'other';
  return { kind, detail: `${event.tool_name} ${action.patch ?? argumentsOf(event)}`, ...about };
}
