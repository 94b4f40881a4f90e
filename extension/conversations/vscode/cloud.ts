import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Cloud } from '../../backends/cloud/cloud';
import { CloudSandbox } from '../../backends/cloud/cloud-sandbox';
import { pickRepository, signIn } from '../../backends/vscode/cloud';
import { ask, confirm } from '../../backends/vscode/prompts';
import { CanvasError } from '../../common/errors';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { command, withProgress } from '../../common/vscode/commands';
import { startInCloud } from '../cloud';
import type { Conversation } from '../conversation';
import type { Conversations } from '../conversations';
import { checkMessage } from '../message';
import { conversationCommand } from './target';

export function registerCloudConversations(conversations: Conversations, cloud: Cloud): Disposable {
  const on = (name: string, run: (sandbox: CloudSandbox, conversation: Conversation) => unknown) =>
    conversationCommand(conversations, name, (conversation) => {
      if (conversation.backend instanceof CloudSandbox) return run(conversation.backend, conversation);
      throw new CanvasError('not-in-cloud', l10n.t('This conversation is not in OpenHands Cloud.'));
    });
  /** Offered again after a start that failed. */
  let unsent: string | undefined;

  return new Lifetime(
    command('newCloudConversation', async () => {
      if (!(await cloud.login())?.key) await signIn(cloud);
      const title = l10n.t('New Cloud Conversation');
      const repository = await pickRepository(cloud, title);
      const prompt = (unsent = await ask(
        { title, prompt: l10n.t('What should the agent do?'), value: unsent },
        (text) => {
          checkMessage({ text });
          return text;
        },
      ));
      const { id } = await withProgress(title, (work) =>
        startInCloud(conversations, cloud, { prompt, repository }, work),
      );
      unsent = undefined;
      await vscode.commands.executeCommand('agentCanvas.open', id);
    }),
    on('pauseCloudSandbox', async (sandbox, conversation) => {
      if (sandbox.server) await conversation.stop();
      await sandbox.pause();
    }),
    on('resumeCloudSandbox', (sandbox) => withProgress(sandbox.name, (work) => sandbox.connect(work))),
    on('shareCloudConversation', async (sandbox, { summary }) => {
      const detail = l10n.t('Anyone who has the link can read all of it, including code and the output of commands.');
      await confirm(l10n.t('Make “{0}” public?', summary.title), detail, l10n.t('Copy Public Link'));
      await vscode.env.clipboard.writeText(await sandbox.setPublic(true));
      void vscode.window.showInformationMessage(l10n.t('The link is on the clipboard.'));
    }),
    on('unshareCloudConversation', async (sandbox) => {
      await sandbox.setPublic(false);
      void vscode.window.showInformationMessage(l10n.t('The conversation is private.'));
    }),
  );
}
