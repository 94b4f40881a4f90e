import * as l10n from '@vscode/l10n';
import type { Status, Summary } from './conversation';

export const STAGES = ['needsYou', 'working', 'toReview', 'done'] as const;
export type Stage = (typeof STAGES)[number];

/** Whether a turn is under way. */
export const isActive = (status?: Status) => status === 'working' || status === 'waiting';

export function stageOf({ status, changes, unlanded, archived }: Summary): Stage {
  if (status === 'working') return 'working';
  if (status === 'waiting') return 'needsYou';
  if (archived) return 'done';
  if (status === 'failed') return 'needsYou';
  return changes?.files || unlanded ? 'toReview' : 'done';
}

export function stageName(stage: Stage): string {
  return {
    needsYou: l10n.t('Needs you'),
    working: l10n.t('Working'),
    toReview: l10n.t('To review'),
    done: l10n.t('Done'),
  }[stage];
}

/** A word, a codicon and a theme colour, so that no state is told by colour alone. */
export function stateOf(summary: Summary): { name: string; icon: string; color?: string } {
  if (summary.queued) return { name: l10n.t('Queued'), icon: 'clock' };
  if (summary.status === 'working')
    return { name: l10n.t('Working'), icon: 'loading', color: 'progressBar.background' };
  if (summary.status === 'waiting')
    return { name: l10n.t('Waiting for you'), icon: 'bell-dot', color: 'list.warningForeground' };
  if (summary.archived) return { name: l10n.t('Archived'), icon: 'archive' };
  if (summary.status === 'failed') return { name: l10n.t('Failed'), icon: 'error', color: 'list.errorForeground' };
  if (summary.changes?.files) return { name: l10n.t('To review'), icon: 'diff-multiple', color: 'charts.green' };
  if (summary.unlanded) return { name: l10n.t('Kept, not landed'), icon: 'git-merge', color: 'charts.green' };
  if (summary.stopped) return { name: l10n.t('Stopped'), icon: 'debug-pause' };
  return { name: l10n.t('Done'), icon: 'check' };
}

export type Order = 'updated' | 'created' | 'title';

/** Pinned ones come first. Those under way keep their places, or they would swap at every step. */
export function inOrder(order: Order): (a: Summary, b: Summary) => number {
  const time = (summary: Summary) =>
    order === 'created'
      ? summary.createdAt
      : isActive(summary.status)
        ? (summary.turnStartedAt ?? summary.createdAt)
        : summary.updatedAt;
  return (a, b) =>
    Number(b.pinned) - Number(a.pinned) || (order === 'title' ? a.title.localeCompare(b.title) : time(b) - time(a));
}

/** The last name in a path of any machine. */
export const folderName = (path: string) => path.split(/[/\\]/).findLast(Boolean) ?? path;

export const dollars = (amount: number) => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 3 : 2)}`;
