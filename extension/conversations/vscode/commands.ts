import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Agents } from '../../agents/agents';
import { openTerminal } from '../../backends/vscode/terminal';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { command, withProgress } from '../../common/vscode/commands';
import { amountOf } from '../../protocol/amount';
import type { Conversation } from '../conversation';
import type { Conversations } from '../conversations';
import { branch, handOff } from '../hand-off';
import { showAgentTerminal } from './agent-terminal';
import { exportConversation } from './export';
import { showSearch } from './search';
import { conversationCommand, pickTurn } from './target';

export function registerCommands(conversations: Conversations, agents: Agents): Disposable {
  const on = (name: string, run: (conversation: Conversation, argument?: unknown) => unknown) =>
    conversationCommand(conversations, name, run);
  const open = ({ id }: Conversation) => vscode.commands.executeCommand('agentCanvas.open', id);

  const passOn = (purpose: 'continue' | 'review') => async (conversation: Conversation) => {
    const items = (await agents.list()).map(({ name, model, ready }) => ({
      label: name,
      description: ready ? model : l10n.t('Not set up'),
    }));
    const placeHolder =
      purpose === 'review' ? l10n.t('Which agent should review this work?') : l10n.t('Which agent should take over?');
    const agent = (await vscode.window.showQuickPick(items, { placeHolder }))?.label;
    if (!agent) return;
    await open(
      await withProgress(l10n.t('Starting {0}', agent), (work) =>
        handOff(conversations, conversation, { agent, purpose }, work),
      ),
    );
  };

  return new Lifetime(
    command('search', () => showSearch(conversations)),
    command('race', () => vscode.commands.executeCommand('agentCanvas.openCanvas', 'race')),
    command('showSpending', () => vscode.commands.executeCommand('agentCanvas.openCanvas', 'spending')),
    on('resume', (conversation) => conversation.resume()),
    on('rename', rename),
    on('setSpendingCap', setSpendingCap),
    on('export', exportConversation),
    on('showAgentTerminal', showAgentTerminal),
    on('openTerminal', async ({ backend, summary }) =>
      (await openTerminal(backend, summary.directory, summary.title)).show(),
    ),
    on('handOff', passOn('continue')),
    on('askForReview', passOn('review')),
    on('branch', async (conversation, given) => {
      const turn = typeof given === 'number' ? given : await pickTurn(conversation);
      if (turn === undefined) return;
      const { row } = await conversation.session.read((reader) => reader.existingTurn(turn));
      const typed = await vscode.window.showInputBox({
        prompt: l10n.t('The first message of the new branch'),
        value: row.text,
        ignoreFocusOut: true,
      });
      if (!typed) return;
      // An input box drops line breaks, which an unchanged message should keep.
      const prompt = typed === row.text.replaceAll(/[\r\n]/g, '') ? row.text : typed;
      await open(
        await withProgress(l10n.t('Branching'), (work) => branch(conversations, conversation, { turn, prompt }, work)),
      );
    }),
  );
}

async function rename(conversation: Conversation): Promise<void> {
  const title = await vscode.window.showInputBox({ prompt: l10n.t('Title'), value: conversation.summary.title });
  if (title !== undefined) await conversation.rename(title);
}

async function setSpendingCap(conversation: Conversation): Promise<void> {
  const typed = await vscode.window.showInputBox({
    prompt: l10n.t('Stop this conversation once it has cost this many US dollars. Leave it empty for no cap.'),
    value: String(conversation.summary.spendingCap ?? ''),
    validateInput: (text) =>
      !text.trim() || amountOf(text) > 0 ? undefined : l10n.t('Enter an amount such as 5 or 2.50.'),
  });
  if (typed !== undefined) await conversation.mark({ spendingCap: typed.trim() ? amountOf(typed) : undefined });
}
