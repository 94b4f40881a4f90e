import * as l10n from '@vscode/l10n';
import type * as vscode from 'vscode';
import { choose } from '../../../backends/vscode/prompts';
import type { RewindScope } from '../../../protocol/conversation';
import type { Conversation } from '../../conversation';
import { pickTurn } from '../target';
import { busy, tell } from './notices';

export async function rewind(conversation: Conversation, givenTurn?: unknown, givenScope?: RewindScope): Promise<void> {
  // A tree passes its selection as the second argument.
  const turn = typeof givenTurn === 'number' ? givenTurn : await pickTurn(conversation);
  if (turn === undefined) return;
  const scope = givenScope ?? (await pickScope(conversation, turn));
  await busy(l10n.t('Rewinding'), () => conversation.rewind(turn, scope));
  tell(l10n.t('Rewound to just before turn {0}.', turn), {
    label: l10n.t('Undo'),
    command: 'agentCanvas.undoRewind',
    args: [conversation.id],
  });
}

async function pickScope({ summary }: Conversation, turn: number): Promise<RewindScope> {
  const scopes: (vscode.QuickPickItem & { scope: RewindScope })[] = [
    {
      scope: 'both',
      label: `$(history) ${l10n.t('Files and Chat')}`,
      detail: l10n.t('The files go back, and the agent forgets this turn and those after it'),
    },
    {
      scope: 'files',
      label: `$(files) ${l10n.t('Files Only')}`,
      detail: l10n.t('The agent remembers, and is told that the files went back'),
    },
    {
      scope: 'chat',
      label: `$(comment-discussion) ${l10n.t('Chat Only')}`,
      detail: l10n.t('The files stay as they are'),
    },
  ];
  const offered = scopes.filter(({ scope }) => summary.checkout || scope === 'chat');
  return (
    await choose(
      l10n.t('Rewind to Just Before Turn {0}', turn),
      l10n.t('What should go back? You can undo this.'),
      offered,
    )
  ).scope;
}
