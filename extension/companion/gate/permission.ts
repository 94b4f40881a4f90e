import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { limits } from '../../../config/defaults.json';
import { commandIn, fieldsOf, listOf, textOf } from '../../conversations/acp/calls';
import type { ProposedAction, ProposedEdit } from '../../protocol/conversation';
import { WRAPPED_CALL, type Traits } from '../../protocol/gate';
import type { Call } from './call';
import type { Intent } from './policy';
import type { Fields } from './rpc';

export const CANCELLED = { outcome: { outcome: 'cancelled' } };

/** The call in a question that our extension of Pi asks. */
export function wrappedCall({ toolCall }: Fields): Fields | undefined {
  const { title, message } = fieldsOf(fieldsOf(toolCall).rawInput);
  return title === WRAPPED_CALL ? fieldsOf(JSON.parse(String(message))) : undefined;
}

/** The call that a `session/request_permission` is about. */
export const callIn = (params: Fields): Fields => wrappedCall(params) ?? fieldsOf(params.toolCall);

/** Prefers the option that applies once: an agent that is told "always" stops asking, and may save that in the checkout. */
export function choose({ options }: Fields, verdict: 'allow' | 'reject'): Fields {
  const ofKind = (wanted: string) => listOf(options).find(({ kind }) => kind === wanted);
  const option = ofKind(`${verdict}_once`) ?? ofKind(`${verdict}_always`);
  return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED;
}

export function intentOf(call: Call, traits: Traits | undefined): Intent {
  const { kind, title } = call.view;
  const command = commandIn(call.input) ?? (kind === 'execute' && traits?.titleIsCommand ? title : undefined);
  return { kind, title, command, paths: call.paths };
}

/** What the user is shown: the command or the edit itself, and only then the agent's account of it. */
export function describe(call: Call, intent: Intent, cwd: string): { title: string; actions: ProposedAction[] } {
  const { kind, title, command, paths } = intent;
  const { description, content, plan } = fieldsOf(call.input);
  if (kind === 'execute' && (command || !call.input)) {
    const detail = command ?? title;
    return { title: detail, actions: [{ kind: 'command', detail, summary: textOf(description) }] };
  }

  const written =
    kind === 'edit' && paths[0] && typeof content === 'string' ? [{ path: paths[0], after: content }] : [];
  const edits = (call.edits.length > 0 ? call.edits : written).map((edit) => withBefore(edit, cwd));
  if (edits.length > 0) {
    const others = paths.filter((path) => !edits.some((edit) => edit.path === resolve(cwd, path)));
    const actions: ProposedAction[] = [
      ...edits.map((edit) => ({ kind: 'edit' as const, detail: edit.path, edit })),
      ...others.map((path) => ({ kind: 'other' as const, detail: path })),
    ];
    const unnamed = paths.map((path) => basename(path)).filter((name) => !title.includes(name));
    return { title: unnamed.length > 0 ? `${title}: ${[...new Set(unnamed)].join(', ')}` : title, actions };
  }

  const input = textOf(plan) ?? (call.input ? JSON.stringify(call.input, null, 2) : paths.join('\n'));
  const summary = call.text && call.text !== input ? call.text : undefined;
  return { title, actions: [{ kind: 'other', detail: `${title}\n${input}`.trim(), summary }] };
}

/** Agents describe overwriting a file as if it were new, which would hide what is lost. */
function withBefore(edit: ProposedEdit, cwd: string): ProposedEdit {
  const path = resolve(cwd, edit.path);
  try {
    const file = statSync(path);
    const fits = file.isFile() && file.size <= limits.acpOutputCharacters;
    return { ...edit, path, before: edit.before ?? (fits ? readFileSync(path, 'utf8') : '') };
  } catch {
    return { ...edit, path, before: edit.before || undefined };
  }
}
