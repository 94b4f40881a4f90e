import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import { inBackground } from '../../common/log';
import { command, withoutLinks } from '../../common/vscode/commands';
import type { Conversation } from '../../conversations/conversation';
import type { Conversations } from '../../conversations/conversations';
import { conversationCommand } from '../../conversations/vscode/target';
import type { AutomationDraft } from '../../protocol/automations';
import type { Automations } from '../automations';
import { proposalIn, taskLike } from '../proposals';
import { showForm } from './target';

const FIRST_ROWS = 20;

/** The ways from a conversation to an automation. Each ends in the form, which only the user can save. */
export function conversationLinks(automations: Automations, conversations: Conversations): vscode.Disposable[] {
  async function offer(conversation: Conversation): Promise<void> {
    const proposal = await proposalOf(conversation);
    if (!proposal) return;
    const message = l10n.t('{0} proposes the automation “{1}”.', conversation.summary.agent, proposal.name);
    if (await vscode.window.showInformationMessage(withoutLinks(message), l10n.t('Review…')))
      await showForm(automations, proposal);
  }

  return [
    conversationCommand(conversations, 'automate', async (conversation) =>
      showForm(automations, (await proposalOf(conversation)) ?? (await repeatOf(conversation))),
    ),
    command('describeAutomation', () =>
      vscode.commands.executeCommand('agentCanvas.newConversation', {
        prompt: `${l10n.t('Propose an automation that')} `,
      }),
    ),
    conversations.onDidChange(({ id, current, previous }) => {
      // A run reads untrusted events, and nobody asked it for an automation.
      if (previous?.status !== 'working' || current?.status !== 'idle' || current.automation) return;
      inBackground('Looking for a proposed automation', offer(conversations.get(id)));
    }),
  ];
}

async function proposalOf(conversation: Conversation): Promise<AutomationDraft | undefined> {
  const last = (await conversation.rows()).rows.findLast(({ kind }) => kind === 'agent' || kind === 'user');
  try {
    return last?.kind === 'agent' ? proposalIn(last.text, conversation.summary) : undefined;
  } catch (error) {
    void vscode.window.showWarningMessage(
      withoutLinks(l10n.t('The proposed automation cannot be used. {0}', messageOf(error))),
    );
    return undefined;
  }
}

async function repeatOf(conversation: Conversation): Promise<AutomationDraft> {
  const { summary } = conversation;
  const first = (await conversation.rows(0, FIRST_ROWS)).rows.find((row) => row.kind === 'user');
  const { approvals } = summary;
  return {
    name: summary.title,
    task: { ...taskLike(summary, first?.text ?? ''), approvals },
    trigger: { cron: '0 9 * * 1-5' },
  };
}
