import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import type { ConversationInfo } from '@openhands/typescript-client';
import type { Agent } from '../agents/agents';
import { acpRequest } from '../agents/acp/request';
import type { Backend, Server } from '../backends/backend';
import type { ContainerBackend } from '../backends/containers/container-backend';
import type { Checkout } from '../checkouts/checkout';
import { CanvasError, hasCode } from '../common/errors';
import { log } from '../common/log';
import type { Work } from '../common/work';
import type { ApprovalMode, Marks, Place, Task } from '../protocol/conversation';
import type { Conversation } from './conversation';
import { toListing, type Listing } from './listing';
import { checkChoice, checkMarks } from './marks';
import { checkMessage } from './message';
import { CHILD_TOOL, SHOW_TOOL } from './openhands/client-tools';
import { policyOf } from './openhands/policy';
import { NO_SLOT_MS } from './runs';
import { oneLine } from './rows/clip';
import { directoryInside, ownContainer, requireProgram, usesRuntime } from './sandbox';
import type { Surroundings } from './session';
import { writeTags, type Tags } from './tags';

const TITLE_LENGTH = 80;
/** A server's own Docker runtime answers only once it has pulled its image and started it. */
const RUNTIME_SECONDS = 600;

export interface StartOptions {
  id?: string;
  title?: string;
  marks?: Partial<Marks>;
  /** Works in that conversation's checkout, or with `turn` in a new worktree of it as it was before that turn, or is now. */
  from?: { conversation: Conversation; turn?: number | 'now' };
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
  const { agents, backends } = starter;
  await backends.loaded;
  const source = options.from?.conversation;
  const shared = options.from?.turn === undefined ? await source?.checkout() : undefined;
  const named = shared ? source!.backend : backends.get(task.backend);
  if (named.kind === 'cloud') {
    const fix = { label: l10n.t('New Cloud Conversation'), command: 'agentCanvas.newCloudConversation' };
    throw new CanvasError('in-cloud', l10n.t('A Cloud sandbox serves one conversation, with its own agent.'), { fix });
  }
  // What is asked of a conversation's container gets a new one, and never the bare host.
  const where = ownContainer(named) && !shared ? 'container' : task.where;
  const host = ownContainer(named) && !shared ? backends.managed : named;
  const agent = await agents.resolve(task.agent, host);
  const id = options.id ?? randomUUID();
  const title = options.title ?? titleOf(task.prompt);

  const needsContainer = where === 'container' && host.kind === 'managed' && !shared;
  const inRuntime =
    host.kind !== 'managed' &&
    host.kind !== 'container' &&
    (await usesRuntime(host, await host.connect(work), agent, shared?.place ?? where));
  // The managed server starts while the checkout is made, and its failure is met below.
  if (needsContainer) await backends.containers.prepare(work);
  else host.connect(work).catch(() => {});
  const wanted = { id, title, task: { ...task, where: inRuntime ? 'container' : where }, from: options.from } as const;
  const checkout = shared ?? (await checkOut(starter, host, wanted, work));
  let container: ContainerBackend | undefined;
  try {
    if (task.where === 'worktree' && checkout.place === 'folder') {
      const message = l10n.t(
        '{0} is not a git repository, so it has no worktrees. Work in the folder itself, or run “git init” there.',
        checkout.folder,
      );
      throw new CanvasError('not-a-repository', message);
    }
    if (needsContainer) container = await backends.containers.forCheckout(checkout, title);
    const backend = container ?? host;
    const marks = { title, parent: source?.id, ...options.marks };
    const info = await open(starter, { id, task, agent, backend, checkout, inRuntime, marks }, work);
    await ownContainer(backend)?.enrol(info);
    return toListing(info, backend.id);
  } catch (error) {
    const clearAway = async () => {
      if (container) await backends.containers.remove(container);
      if (!shared) await checkout.remove();
    };
    await clearAway().catch((cause: unknown) => log.warn('Could not remove the new checkout', cause));
    throw error;
  }
}

interface Opening {
  id: string;
  task: Task;
  agent: Agent;
  backend: Backend;
  checkout: Checkout;
  /** In a container that the backend makes. */
  inRuntime: boolean;
  marks: Tags;
}

/** Creates the conversation on its server. */
async function open(starter: Starter, opening: Opening, work: Work): Promise<ConversationInfo> {
  const { agents, customization } = starter;
  const { id, task, agent, backend, checkout, inRuntime, marks } = opening;
  const server = await backend.connect(work);
  const { folder, place, branch, root } = checkout;
  // That runtime mounts the working folder alone, and git needs the whole clone.
  const directory = inRuntime ? root : checkout.directory;
  const isBoxed = place === 'container' || backend.kind === 'projects';
  const approvals = task.approvals ?? (place === 'container' ? 'never' : (starter.defaultApprovals?.() ?? 'risky'));
  // The default comes from settings.json, which can hold anything, and a server that is given no policy never asks.
  checkMarks({ approvals });
  const { model, plan, plugins, spendingCap } = task;
  const [launch, additions, briefing] = await Promise.all([
    agents.launch(task.agent, server, { model, plan, conversation: id }, work),
    customization.additions(server, { id, directory, folder, plugins }),
    starter.briefing?.(server),
    backend.kind === 'managed' || place === 'container' || requireRepository(server, directory),
  ]);
  if (isBoxed && launch.kind === 'acp') await requireProgram(server, launch, directory);
  const request: Record<string, unknown> =
    launch.kind === 'acp'
      ? await acpRequest({ server, id }, launch, { approvals, root, plan }, work)
      : {
          ...launch.request,
          ...policyOf(approvals, directoryInside(backend, { place, directory })),
          client_tools: plan ? [] : [SHOW_TOOL, CHILD_TOOL],
        };
  if (briefing) request.agent_launch_additions = withBriefing(request.agent_launch_additions ?? {}, briefing);
  if (inRuntime) request.conversation_runtime = 'docker';
  const command = typeof task.agent === 'object' ? task.agent.command : undefined;
  const about = { folder, place, branch, approvals, plan, spendingCap, model: model ?? agent.model, command };
  work.signal?.throwIfAborted();
  return createWhenFree(server, work, {
    ...additions,
    ...request,
    conversation_id: id,
    workspace: { kind: 'LocalWorkspace', working_dir: directory },
    autotitle: false,
    tags: writeTags({
      ...about,
      directory: inRuntime ? directory : undefined,
      checkout: checkout.id,
      agent: agent.name,
      ...marks,
    }),
  });
}

/** A server whose run slots are all taken refuses even to create a conversation. */
async function createWhenFree({ client }: Server, { signal, report }: Work, request: Record<string, unknown>) {
  for (;;) {
    try {
      return await (request.conversation_runtime
        ? client.post<ConversationInfo>('/api/conversations', request, { timeoutSeconds: RUNTIME_SECONDS })
        : client.conversations.createConversation(request));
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

export function titleOf(prompt: string): string {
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
  const turn = source && typeof from?.turn === 'number' ? await from.conversation.turnKey(from.turn) : undefined;
  const base = source ? { checkout: source, turn } : task.base;
  const place: Place = task.where ?? (source ? 'worktree' : 'folder');
  return checkouts.create(await backend.shell(), { id, folder, place, title, base }, work);
}

/** A server that we did not start would run `git init` in any other folder. */
async function requireRepository({ shell }: Server, directory: string): Promise<void> {
  if ((await shell.run(['git', '-C', directory, 'rev-parse', '--git-dir'])).code === 0) return;
  const message = l10n.t(
    '{0} is not a git repository, and this backend would make it one. Run “git init” there first.',
    directory,
  );
  throw new CanvasError('not-a-repository', message);
}
