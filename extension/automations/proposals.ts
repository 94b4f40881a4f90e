import * as v from 'valibot';
import type { Backend, Server } from '../backends/backend';
import type { AutomationDraft } from '../protocol/automations';
import type { Summary, Task } from '../protocol/conversation';
import { checkDraft, parse } from './draft';

const BLOCK = /^```automation[ \t]*\r?\n([\s\S]*?)^```/gm;

/** An agent says what to do and when. Who does it, where and with what approvals is for the user alone. */
const Proposal = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ name: v.string(), prompt: v.string(), trigger: v.unknown() }),
);

/** For the system prompt. A proposal is plain text, so it works with every agent and needs no key. */
export async function briefing(server: Server, backend?: Backend): Promise<string> {
  const automation = await backend?.runningAutomationService().catch(() => undefined);
  return [
    '<RUNTIME_SERVICES>',
    `Agent Server: ${server.client.host}`,
    `Automation service: ${automation ? `${automation.origin}/api/automation` : 'started when an automation needs it'}`,
    'Both need a key that you do not have. Do not call them.',
    'Only if the user asks for work to be repeated on a schedule or started by a webhook, end your reply with a',
    'fenced code block whose language is "automation", holding JSON: {"name", "prompt", "trigger"}. The trigger is',
    '{"cron": "0 9 * * 1-5"} or {"webhook": "github" or "generic", "events"?: ["pull_request.opened"], "filter"?: JMESPath}.',
    'The prompt must stand alone. The user then reviews it in a form, and nothing is created until they save it.',
    '</RUNTIME_SERVICES>',
  ].join('\n');
}

/** The automation that a reply proposes, for the conversation's own agent and folder. Throws when it is malformed. */
export function proposalIn(reply: string, conversation: Summary): AutomationDraft | undefined {
  const json = [...reply.matchAll(BLOCK)].at(-1)?.[1];
  if (json === undefined) return undefined;
  const { name, prompt, trigger } = parse(Proposal, json);
  const draft = checkDraft({ name, trigger, task: taskLike(conversation, prompt) });
  // With no zone named, the form fills in the user's, which may not be that of this process.
  const isZoneless = 'cron' in draft.trigger && !(trigger as { timezone?: string }).timezone;
  return isZoneless ? { ...draft, trigger: { ...draft.trigger, timezone: undefined } } : draft;
}

/** Work that was sandboxed stays so, in a new container. Any other gets a fresh worktree. */
export function taskLike({ folder, agent, command, backend, place, spendingCap }: Summary, prompt: string): Task {
  const task = { prompt, folder, agent: command ? { command } : agent, spendingCap };
  return place === 'container' ? { ...task, where: place } : { ...task, backend };
}
