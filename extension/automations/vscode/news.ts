import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { withoutLinks } from '../../common/vscode/commands';
import type { Run } from '../../protocol/automations';
import type { News } from '../overview';
import { showPage } from './target';

/** While a window is open, a run's conversation speaks for itself, so only a run that failed without one is told. */
export async function announce({ ended, whileAway }: News): Promise<void> {
  const told = ended.filter(({ run }) =>
    whileAway ? run.status !== 'skipped' : run.status === 'failed' && !run.conversation,
  );
  const groups = [...Map.groupBy(told, ({ automation }) => automation)];
  if (groups.length === 0) return;
  const lines = groups
    .map(([{ name }, runs]) =>
      lineOf(
        name,
        runs.map(({ run }) => run),
      ),
    )
    .join(' ');
  const message = withoutLinks(whileAway ? l10n.t('While you were away: {0}', lines) : lines);
  const show = told.some(({ run }) => run.status === 'failed')
    ? vscode.window.showWarningMessage
    : vscode.window.showInformationMessage;
  if (await show(message, l10n.t('Show runs'))) await showPage(groups.length === 1 ? groups[0]![0].id : undefined);
}

function lineOf(name: string, runs: Run[]): string {
  const failed = runs.find(({ status }) => status === 'failed');
  if (failed) return l10n.t('“{0}” failed: {1}', name, failed.detail?.split('\n', 1)[0] ?? '');
  if (runs.some(({ status }) => status === 'waiting')) return l10n.t('“{0}” needs you.', name);
  if (runs.some(({ changed }) => changed)) return l10n.t('“{0}” has changes to review.', name);
  return runs.some(({ status }) => status === 'succeeded')
    ? l10n.t('“{0}” ran.', name)
    : l10n.t('“{0}” was stopped.', name);
}
