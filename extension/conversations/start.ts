import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import type { Backend, Server } from '../backends/backend';
import type { Checkout } from '../checkouts/checkout';
import { CanvasError, hasCode } from '../common/errors';
import { log } from '../common/log';
import type { Work } from '../common/work';
import type { ApprovalMode, Marks, Place, Task } from '../protocol/conversation';
import { acpRequest } from './acp/driver';
import type { Conversation } from './conversation';
import { toListing, type Listing } from './listing';
import { checkChoice, checkMarks } from './marks';
import { checkMessage } from './message';
import { policyOf } from './openhands/policy';
import { SHOW_TOOL } from './openhands/show-tool';
import { NO_SLOT_MS } from './runs';
import { oneLine } from './rows/clip';
import type { Surroundings } from './session';
import { writeTags } from './tags';

const TITLE_LENGTH = 80;

export interface StartOptions {
  id?: string;
  title?: string;
  marks?: Partial<Marks>;
  /** Works in that conversation's checkout, or with `turn` in a new worktree of it as it was before that turn. */
  from?: { conversation: Conversation; turn?: number };
}

export interface Starter extends Surroundings {
  /** Text for the system prompt of every new conversation. */
  briefing?: (server: Server) => Promise<string | undefined>;
  /** The mode for an agent on the host, when the task names none. */
  defaultApprovals?: () => ApprovalMode;
}

/** Makes a task's checkout and its conversation, ready for the first message. A failure leaves nothing behind. */
export async function create(
  starter: Starter,
  task: Task,
  options: StartOptions = {},
  work: Work = {},
): Promise<Listing> {
  checkMessage({ text: task.prompt, attachments: task.attachments });
  checkChoice('where', task.where, ['folder', 'worktree', 'container']);
  checkMarks(task);
  const { agents, backends, customization } = starter;
  await backends.loaded;
  const source = options.from?.conversation;
  const shared = options.from?.turn === undefined ? await source?.checkout() : undefined;
  const backend = shared ? source!.backend : backends.get(task.backend);
  const agent = await agents.resolve(task.agent, backend);
  const id = options.id ?? randomUUID();
  const title = options.title ?? titleOf(task.prompt);

  const connecting = backend.connect(work);
  // Its failure is met below, once there is a checkout to clear away.
  connecting.catch(() => {});
  const checkout = shared ?? (await checkOut(starter, backend, { id, title, task, from: options.from }, work));
  try {
    if (task.where === 'worktree' && checkout.place === 'folder') {
      const message = l10n.t(
        '{0} is not a git repository, so it has no worktrees. Work in the folder itself, or run "git init" there.',
        checkout.folder,
      );
      throw new CanvasError('not-a-repository', message);
    }
    const server = await connecting;
    const { directory, folder, place, branch, root } = checkout;
    const approvals = task.approvals ?? (place === 'container' ? 'never' : (starter.defaultApprovals?.() ?? 'risky'));
    const { model, plan, plugins, spendingCap } = task;
    const [launch, additions, briefing] = await Promise.all([
      agents.launch(task.agent, server, { model, plan, conversation: id }, work),
      customization.additions(server, { id, directory, folder, plugins }),
      starter.briefing?.(server),
      backend.kind === 'managed' || requireRepository(server, directory),
    ]);
    const request: Record<string, unknown> =
      launch.kind === 'acp'
        ? await acpRequest({ server, id }, launch, { approvals, root, plan }, work)
        : { ...launch.request, ...policyOf(approvals, directory), client_tools: plan ? [] : [SHOW_TOOL] };
    if (briefing) request.agent_launch_additions = withBriefing(request.agent_launch_additions ?? {}, briefing);
    const command = typeof task.agent === 'object' ? task.agent.command : undefined;
    const about = { title, folder, place, branch, approvals, plan, spendingCap, model: model ?? agent.model };
    work.signal?.throwIfAborted();
    const info = await createWhenFree(server, work, {
      ...additions,
      ...request,
      conversation_id: id,
      workspace: { kind: 'LocalWorkspace', working_dir: directory },
      autotitle: false,
      tags: writeTags({
        ...about,
        command,
        checkout: checkout.id,
        agent: agent.name,
        parent: source?.id,
        ...options.marks,
      }),
    });
    return toListing(info, backend.id);
  } catch (error) {
    if (!shared)
      await checkout.remove().catch((cause: unknown) => log.warn('Could not remove the new checkout', cause));
    throw error;
  }
}

/** A server whose run slots are all taken refuses even to create a conversation. */
async function createWhenFree(server: Server, { signal, report }: Work, request: Record<string, unknown>) {
  for (;;) {
    try {
      return await server.client.conversations.createConversation(request);
    } catch (error) {
      if (!hasCode(error, 'http-429')) throw error;
      report?.(l10n.t('Queued: the server has no free slot yet.'));
      await sleep(NO_SLOT_MS, undefined, { signal });
    }
  }
}

function withBriefing(additions: { system_message_suffix_append?: string }, briefing: string) {
  const parts = [additions.system_message_suffix_append, briefing];
  return { ...additions, system_message_suffix_append: parts.filter(Boolean).join('\n\n') };
}

function titleOf(prompt: string): string {
  const line = oneLine(prompt.trim().split('\n', 1)[0]!) || l10n.t('Untitled');
  return line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH).toWellFormed().trimEnd()}…` : line;
}

interface Wanted extends Pick<StartOptions, 'from'> {
  id: string;
  title: string;
  task: Task;
}

async function checkOut(
  { checkouts }: Starter,
  backend: Backend,
  { id, title, task, from }: Wanted,
  work: Work,
): Promise<Checkout> {
  const folder = from?.conversation.summary.folder ?? task.folder;
  if (!folder) {
    const message = l10n.t('The agent needs a folder to work in. Open one, or name one in the task.');
    throw new CanvasError('no-folder', message);
  }
  const source = await from?.conversation.checkout();
  const base = source ? { checkout: source, turn: await from!.conversation.turnKey(from!.turn!) } : task.base;
  const place: Place = task.where ?? (source ? 'worktree' : 'folder');
  return checkouts.create(await backend.shell(), { id, folder, place, title, base }, work);
}

/** A server that we did not start would run `git init` in any other folder. */
async function requireRepository({ shell }: Server, directory: string): Promise<void> {
  if ((await shell.run(['git', '-C', directory, 'rev-parse', '--git-dir'])).code === 0) return;
  const message = l10n.t(
    '{0} is not a git repository, and this backend would make it one. Run "git init" there first.',
    directory,
  );
  throw new CanvasError('not-a-repository', message);
}
