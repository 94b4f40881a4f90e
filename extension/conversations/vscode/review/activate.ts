import * as l10n from '@vscode/l10n';
import type * as vscode from 'vscode';
import { CanvasError } from '../../../common/errors';
import type { Shell } from '../../../common/shell';
import { command } from '../../../common/vscode/commands';
import { conversationCommand } from '../target';
import { branchCommands } from './branch-commands';
import { showChanges, showReview, type Scope } from './diffs';
import { pruneDaily, showDiskUse, type Owners } from './disk';
import { offerFeedback } from './feedback';
import { land, type LandForm } from './land';
import { showLenses } from './lenses';
import { busy, tell } from './notices';
import { offerOverviewButtons } from './overview';
import { Reviews } from './reviews';
import { rewind } from './rewind';
import { AgentChanges } from './source-control';
import { creditTyping } from './typing';
import { Verdicts } from './verdicts';
import { Versions } from './versions';

export function activateReview(context: vscode.ExtensionContext, owners: Owners, shell: Shell): void {
  const { conversations, backends } = owners;
  const reviews = new Reviews(conversations);

  const compare = async (left: string, right: string) => {
    const review = await reviews.open(right);
    const other = await reviews.open(left);
    const { ledger } = other.checkout;
    const { store } = review.checkout.ledger;
    if (ledger.shell !== store.shell || ledger.store.path !== store.path) {
      throw new CanvasError('unrelated', l10n.t('Only conversations about the same folder can be compared.'));
    }
    const changes = await store.changes(other.view!.now, review.view!.now);
    if (!changes.length) return tell(l10n.t('Both made the same changes.'));
    const [from, to] = [other, review].map(({ conversation }) => conversation.summary.agent);
    const title = from === to ? `${other.name} ↔ ${review.name}` : `${from} ↔ ${to}`;
    return showChanges(review, title, changes, 'checkpoint');
  };

  context.subscriptions.push(
    reviews,
    new Versions(conversations, reviews),
    new AgentChanges(reviews),
    new Verdicts(conversations, reviews),
    offerOverviewButtons(reviews),
    showLenses(reviews),
    creditTyping(reviews),
    offerFeedback(conversations, reviews, shell),
    pruneDaily(owners, context.globalState),
    ...branchCommands(conversations, reviews),
    conversationCommand(conversations, 'review', async ({ id }, scope?: Scope) => {
      await showReview(await reviews.open(id, scope?.path), scope ?? {});
    }),
    conversationCommand(conversations, 'land', (conversation, form?: LandForm) =>
      land(conversation, backends, typeof form === 'string' ? form : undefined),
    ),
    conversationCommand(conversations, 'undoLand', (conversation) =>
      busy(l10n.t('Undoing the landing'), async () => (await conversation.requireCheckout()).undoLand(shell)),
    ),
    conversationCommand(conversations, 'rewind', rewind),
    conversationCommand(conversations, 'undoRewind', (conversation) =>
      busy(l10n.t('Undoing the rewind'), () => conversation.undoRewind()),
    ),
    command('compare', compare),
    command('showDiskUse', () => showDiskUse(owners)),
  );
}
