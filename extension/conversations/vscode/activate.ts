import type * as vscode from 'vscode';
import { setting } from '../../common/vscode/settings';
import type { ApprovalMode } from '../../protocol/conversation';
import { Conversations } from '../conversations';
import { Library } from '../library/library';
import type { Starter } from '../start';
import { registerCloudConversations } from './cloud';
import { registerCommands } from './commands';
import { notifyOfChanges } from './notifications';
import { registerOrganising } from './organise';
import { followAgentShows } from './shown-by-agent';
import { showStatus } from './status';
import { ConversationTree } from './tree';

export function activateConversations(context: vscode.ExtensionContext, uses: Starter): Conversations {
  const library = new Library(uses.shell.home, context.asAbsolutePath('dist/library.js'));
  const defaultApprovals = () => setting<ApprovalMode>('defaultApprovals');
  const conversations = new Conversations({ ...uses, library, defaultApprovals });
  const tree = new ConversationTree(conversations, uses.backends, context.workspaceState);
  context.subscriptions.push(
    conversations,
    library,
    tree,
    showStatus(conversations, tree.view),
    notifyOfChanges(conversations, uses.shell),
    registerCommands(conversations, uses.agents),
    registerCloudConversations(conversations, uses.backends.cloud!),
    registerOrganising(conversations),
    followAgentShows(conversations),
  );
  return conversations;
}
