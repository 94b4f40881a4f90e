import * as l10n from '@vscode/l10n';
import type { ConversationInfo } from '@openhands/typescript-client';
import type { AcpLaunch, Agent } from '../agents/agents';
import type { Backend, Server } from '../backends/backend';
import { CLOUD } from '../backends/cloud/cloud-sandbox';
import { ContainerBackend } from '../backends/containers/container-backend';
import type { Checkout } from '../checkouts/checkout';
import { CanvasError } from '../common/errors';
import { log } from '../common/log';
import type { Place, Summary } from '../protocol/conversation';
import { readTags, writeTags } from './tags';

/** Where a server's own Docker runtime mounts the working folder. */
const RUNTIME_DIRECTORY = '/workspace';

interface Runtimes {
  conversation_runtime?: string;
  available_conversation_runtimes?: string[];
}

/** The container that a conversation has to itself, or shares with those that it was handed to. */
export const ownContainer = (backend: Backend | undefined) =>
  backend instanceof ContainerBackend && backend.kind === 'container' ? backend : undefined;

/** The working folder as the agent sees it. */
export const directoryInside = (backend: Backend, { place, directory }: Pick<Summary, 'place' | 'directory'>) =>
  place === 'container' && !ownContainer(backend) ? RUNTIME_DIRECTORY : directory;

/** The tags that decide which files this machine touches, and whose credentials the conversation gets. */
const FIXED = [
  'folder',
  'checkout',
  'place',
  'branch',
  'directory',
  'agent',
  'command',
  'parent',
  'race',
  'automation',
] as const;

/** A sandboxed agent can rewrite its server's files, so what matters to this machine is taken from our own record. */
export function vouched(backend: Backend, info: ConversationInfo): ConversationInfo {
  const original = backend.conversations?.find(({ id }) => id === info.id);
  if (!original) return info;
  if (backend.kind === 'cloud') {
    // No profile of ours has this name, so none of this machine's keys is ever sent there.
    return { ...info, title: info.title ?? original.title, tags: writeTags({ agent: CLOUD }, info.tags) };
  }
  const tags = readTags(original.tags);
  const fixed = Object.fromEntries(FIXED.map((name) => [name, tags[name]]));
  return { ...info, workspace: original.workspace, tags: writeTags(fixed, info.tags) };
}

/** Whether a server that is not ours is to run the conversation in a container of its own making. */
export async function usesRuntime({ name }: Backend, server: Server, agent: Agent, where?: Place): Promise<boolean> {
  const { conversation_runtime: usual = 'local', available_conversation_runtimes: others = [] } =
    await server.client.get<Runtimes>('/server_info');
  const offers = (runtime: string) => usual === runtime || others.includes(runtime);
  const refuse = (message: string) => new CanvasError('no-runtime', message);
  if (where !== 'container' && offers('local')) return false;
  if (where && where !== 'container') {
    throw refuse(l10n.t('{0} runs every conversation in a container. Choose Container as the place.', name));
  }
  if (!offers('docker')) throw refuse(l10n.t('{0} cannot start containers. Choose a worktree or the folder.', name));
  if (agent.kind === 'acp') {
    throw refuse(l10n.t('Only OpenHands runs in the containers of {0}. Choose it, or another place.', name));
  }
  return true;
}

/** The container sees none of this machine's programs, which is easy to forget and hard to tell from a crash. */
export async function requireProgram({ shell }: Server, { command: [program = ''] }: AcpLaunch, cwd: string) {
  if ((await shell.run(['sh', '-c', 'command -v "$1"', 'sh', program], { cwd })).code === 0) return;
  const message = l10n.t(
    'The container has no program “{0}”. Use an image that has it, or add its folder to agentCanvas.container.folders.',
    program,
  );
  const fix = {
    label: l10n.t('Open Settings'),
    command: 'workbench.action.openSettings',
    args: ['agentCanvas.container'],
  };
  throw new CanvasError('no-program', message, { fix });
}

/**
 * Before a clone is taken down: brings out the commits made since the last turn, and ends the processes that could
 * change it meanwhile. A container that is stopped has given up its commits already.
 */
export async function vacate(container: ContainerBackend | undefined, checkout: Checkout | undefined): Promise<void> {
  const inside = container?.server?.shell;
  // The agent may have broken its repository. Its files are saved regardless.
  if (inside)
    await checkout?.collectCommits(inside).catch((error: unknown) => log.warn('Could not keep its commits', error));
  await container?.stop();
}

/** Nothing here could keep a copy of what a Cloud sandbox holds. */
export function requireNothingPending({ title, changes }: Summary): void {
  if (!changes?.files) return;
  const message = l10n.t('“{0}” has changes that exist only in its sandbox. Land, keep or reject them first.', title);
  throw new CanvasError('unlanded', message);
}
