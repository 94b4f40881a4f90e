import type * as vscode from 'vscode';
import { setting } from '../../common/vscode/settings';
import type { ApprovalMode } from '../../protocol/conversation';
import { Conversations } from '../conversations';
import { Library } from '../library/library';
import type { Starter } from '../start';

export function activateConversations(context: vscode.ExtensionContext, uses: Starter): Conversations {
  const library = new Library(uses.shell.home, context.asAbsolutePath('dist/library.js'));
  const defaultApprovals = () => setting<ApprovalMode>('defaultApprovals');
  const conversations = new Conversations({ ...uses, library, defaultApprovals });
  context.subscriptions.push(conversations, library);
  return conversations;
}
