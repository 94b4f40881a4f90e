import type { Conversation } from '../../conversations/conversation';
import { inlineDiff } from '../../conversations/rows/clip';
import type { ChatDetail, ShownAction } from '../../protocol/chat';
import type { ProposedAction } from '../../protocol/conversation';

const shownActions = new WeakMap<ProposedAction, ShownAction>();

function show(action: ProposedAction): ShownAction {
  const { edit, ...rest } = action;
  if (!edit) return rest;
  const shown = shownActions.get(action) ?? {
    ...rest,
    edit: { path: edit.path, diff: inlineDiff(edit.before ?? '', edit.after) },
  };
  shownActions.set(action, shown);
  return shown;
}

/** A conversation's detail without its bulk: whole files and attachments stay in the host. */
export function chatDetail({ detail, backend }: Conversation): ChatDetail {
  const { request, queue } = detail;
  return {
    ...detail,
    request: request && { ...request, actions: request.actions.map(show) },
    queue: queue.map(({ attachments = [], ...message }) => ({
      ...message,
      attachments: attachments.map(({ name }) => name),
    })),
    backend: { name: backend.name, isHere: backend.kind === 'managed' || backend.kind === 'container' },
  };
}
