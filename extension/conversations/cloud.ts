import type { Cloud } from '../backends/cloud/cloud';
import { log } from '../common/log';
import type { Work } from '../common/work';
import type { ApprovalMode } from '../protocol/conversation';
import type { Conversation } from './conversation';
import type { Conversations } from './conversations';
import { checkMessage } from './message';
import { titleOf } from './start';

export interface CloudTask {
  prompt: string;
  /** Without one, the agent starts in an empty folder. */
  repository?: { provider: string; name: string; branch?: string };
  approvals?: ApprovalMode;
}

/**
 * Cloud makes the sandbox and the conversation, with its own model and secrets. The first message then goes the usual
 * way, so that it has its checkpoint and its approvals like any other.
 */
export async function startInCloud(
  conversations: Conversations,
  cloud: Cloud,
  { prompt, repository, approvals = 'never' }: CloudTask,
  work?: Work,
): Promise<Conversation> {
  checkMessage({ text: prompt });
  await conversations.loaded;
  const title = titleOf(prompt);
  const sandbox = await cloud.start(
    {
      title,
      git_provider: repository?.provider,
      selected_repository: repository?.name,
      selected_branch: repository?.branch,
    },
    work,
  );
  try {
    const server = await sandbox.connect(work);
    const conversation = conversations.get(sandbox.conversations[0]!.id);
    const { id, session } = conversation;
    await session.reread(server);
    const { directory } = conversation.summary;
    // Some versions of Cloud put the agent in the folder above the clone.
    const below = server.shell.path.join(directory, repository?.name.split('/').at(-1) ?? '');
    const folder = (await server.shell.run(['test', '-d', `${below}/.git`])).code === 0 ? below : directory;
    const { branch } = await session.around.checkouts.create(
      server.shell,
      { id, folder, place: 'folder', title },
      work,
    );
    await session.tag({ title, folder, branch, approvals, checkout: id, place: 'folder' });
    await conversation.send({ text: prompt });
    return conversation;
  } catch (error) {
    await sandbox.remove().catch((cause: unknown) => log.warn('Could not remove the Cloud conversation', cause));
    throw error;
  }
}
