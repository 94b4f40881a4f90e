import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { choose } from '../../../backends/vscode/prompts';
import type { Checkout } from '../../../checkouts/checkout';
import { changesOfCommit, commitsOf } from '../../../checkouts/repository/branch';
import { CanvasError } from '../../../common/errors';
import type { Disposable } from '../../../common/lifetime';
import { withProgress } from '../../../common/vscode/commands';
import type { Conversation } from '../../conversation';
import type { Conversations } from '../../conversations';
import { conversationCommand } from '../target';
import { askAgentToResolve, listOf, openConflicts } from './conflicts';
import { showChanges } from './diffs';
import { askMessage } from './land';
import { busy, tell } from './notices';
import type { Reviews } from './reviews';

/** Commands that run git on a conversation's branch. */
export function branchCommands(conversations: Conversations, reviews: Reviews): Disposable[] {
  const on = (name: string, run: (checkout: Checkout, conversation: Conversation) => Promise<unknown>) =>
    conversationCommand(conversations, name, async (conversation) =>
      run(await conversation.requireCheckout(), conversation),
    );
  return [
    on('commit', async (checkout, conversation) => {
      const message = await askMessage(conversation);
      const commit = await busy(l10n.t('Committing'), () => checkout.commit(message));
      tell(commit ? l10n.t('Committed as {0}.', commit.slice(0, 7)) : l10n.t('There is nothing to commit.'));
    }),
    on('push', async (checkout) => {
      const { branch } = await withProgress(l10n.t('Pushing'), (work) => checkout.push(work));
      tell(l10n.t('Pushed the commits of {0}. Work that is not committed stays where it is.', branch));
    }),
    on('pull', async (checkout, conversation) => {
      refuseWhileWorking(conversation);
      await withProgress(l10n.t('Pulling'), (work) => checkout.pull(work));
      tell(l10n.t('The branch is up to date.'));
    }),
    on('updateFromBase', update),
    on('openInNewWindow', openInNewWindow),
    on('browseCommits', async ({ ledger }, { id }) => {
      const record = await ledger.read();
      const commits = await commitsOf(ledger, record);
      if (!commits.length) return tell(l10n.t('No commit has been made since this conversation began.'));
      const items = commits.map(({ id: commit, subject, author, at }) => ({
        commit,
        label: subject,
        description: `${commit.slice(0, 7)} · ${author} · ${new Date(at).toLocaleString(vscode.env.language)}`,
      }));
      const { commit, label } = await choose(l10n.t('Commits'), l10n.t('Which commit?'), items);
      const changes = await changesOfCommit(ledger, record, commit);
      return showChanges(await reviews.open(id), `${commit.slice(0, 7)} ${label}`, changes, 'commit');
    }),
  ];
}

function refuseWhileWorking({ summary }: Conversation): void {
  if (summary.status === 'working') throw new CanvasError('busy', l10n.t('Wait for this turn to end, or stop it.'));
}

async function update(checkout: Checkout, conversation: Conversation): Promise<void> {
  refuseWhileWorking(conversation);
  const conflicts = await busy(l10n.t('Updating'), () => checkout.update());
  if (!conflicts.length) return tell(l10n.t('The conversation is up to date with its base.'));
  const [myself, agent] = [l10n.t('Resolve in Merge Editor'), l10n.t('Ask the Agent')];
  const detail = `${listOf(conflicts)}\n\n${l10n.t("The conflicts are marked in the agent's copy. Your folder is unchanged.")}`;
  const picked = await vscode.window.showWarningMessage(
    l10n.t('The update has conflicts.'),
    { modal: true, detail },
    agent,
    myself,
  );
  if (picked === agent) await askAgentToResolve(conversation, conflicts);
  if (picked === myself) await openConflicts(conversation, checkout.ledger.store, checkout.root, conflicts);
}

async function openInNewWindow(checkout: Checkout, conversation: Conversation): Promise<void> {
  const fix = { label: l10n.t('Open Terminal'), command: 'agentCanvas.openTerminal', args: [conversation.id] };
  if (checkout.place === 'container') {
    const message = l10n.t(
      "A window on a sandbox's folder would run the agent's settings and git hooks outside the sandbox.",
    );
    throw new CanvasError('sandbox', message, { fix });
  }
  if (!checkout.shell.local) {
    throw new CanvasError(
      'remote',
      l10n.t(
        '{0} is on {1}. Connect a window to that machine to open it.',
        checkout.directory,
        conversation.backend.name,
      ),
      { fix },
    );
  }
  if (conversation.summary.archived) await conversation.mark({ archived: false });
  else await withProgress(l10n.t('Opening'), (work) => checkout.restore(work));
  await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(checkout.directory), {
    forceNewWindow: true,
  });
}
