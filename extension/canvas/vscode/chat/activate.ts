import * as vscode from 'vscode';
import { inBackground } from '../../../common/log';
import { command } from '../../../common/vscode/commands';
import { conversationCommand } from '../../../conversations/vscode/target';
import { workspaceKey } from '../../../common/vscode/settings';
import { composerCalls, conversationCalls } from '../../chat/calls';
import { PathFinder } from '../../chat/paths';
import { siteOf } from '../../chat/scope';
import { UnsentFiles } from '../../chat/unsent';
import type { Services } from '../../services';
import { provideTexts } from '../texts';
import { Chats } from './chats';
import { editorCalls, listFiles, savePlan } from './editor-calls';
import { registerEntrances } from './entrances';
import { openProposedEdit } from './proposed-edit';

export function activateChat(context: vscode.ExtensionContext, services: Services): void {
  const { backends, conversations } = services;
  const unsent = new UnsentFiles(() => backends.managed.shell(), workspaceKey());
  const finder = new PathFinder(listFiles);
  const ofConversations = conversationCalls(services);
  const calls = {
    ...ofConversations,
    ...composerCalls(services, unsent, finder),
    ...editorCalls(services, finder),
    build: async (id: string) => {
      await savePlan(await siteOf(services, id));
      return ofConversations.build(id);
    },
  };
  const chats = new Chats({ extension: context.extensionUri, services, calls }, context.workspaceState);

  context.subscriptions.push(
    provideTexts(),
    chats,
    registerEntrances(chats, conversations),
    conversations.onDidChange(({ id, current }) => current ?? inBackground('Removing a draft', unsent.remove(id))),
    conversationCommand(conversations, 'open', ({ id }, options?: { position?: number }) =>
      chats.open(id, { position: options?.position, focus: 'composer' }),
    ),
    conversationCommand(conversations, 'openInTab', ({ id }) => chats.openInTab(id, { focus: 'composer' })),
    conversationCommand(conversations, 'findInChat', ({ id }) => chats.open(id, { focus: 'find' })),
    conversationCommand(conversations, 'openProposedEdit', openProposedEdit),
    // The view's own buttons are given no target, and the conversation last in focus may be a tab's.
    command('moveChatToTab', () => vscode.commands.executeCommand('agentCanvas.openInTab', chats.inSidebar)),
  );
}
