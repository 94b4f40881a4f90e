import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { command } from '../../../common/vscode/commands';
import { isInOverview, showReview, unlisted } from './diffs';
import { StatusButton, tell } from './notices';
import type { Reviews } from './reviews';

/**
 * The buttons of the multi-file diff, which are about its conversation, whichever the chat shows. The editor cannot add
 * a file to an open diff, and opening another takes the focus, so files that change later are offered in the status bar.
 */
export function offerOverviewButtons(reviews: Reviews): Disposable {
  const more = new StatusButton('review', l10n.t('Show More Changed Files'));
  const shown = () => reviews.all().find(isInOverview);

  function update(): void {
    const review = shown();
    void vscode.commands.executeCommand('setContext', 'agentCanvas.inOverview', review !== undefined);
    const count = review ? unlisted(review).length : 0;
    const label = count === 1 ? l10n.t('Show 1 More File') : l10n.t('Show {0} More Files', count);
    const tooltip = l10n.t('More files have changed since this diff was opened.');
    more.offer(count ? review?.id : undefined, `$(diff-multiple) ${label}`, tooltip);
  }

  /** A button never decides about files that its diff lacks: it shows them first. */
  async function decide(name: string): Promise<unknown> {
    const review = shown();
    if (!review) return undefined;
    await review.refresh();
    if (!unlisted(review).length) return vscode.commands.executeCommand(`agentCanvas.${name}`, review.id);
    await showReview(review);
    return tell(l10n.t('More files have changed, and are now shown. Look at them, then choose again.'));
  }

  return new Lifetime(
    more,
    ...['keepAll', 'rejectAll', 'land'].map((name) => command(`${name}Shown`, () => decide(name))),
    vscode.window.tabGroups.onDidChangeTabs(update),
    vscode.window.tabGroups.onDidChangeTabGroups(update),
    reviews.onDidChange(update),
  );
}
