import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import type { Marks } from '../protocol/conversation';

/** The API's callers may have no types, and a misspelt mode must never fall back to a laxer one. */
export function checkChoice(name: string, value: string | undefined, choices: string[]): void {
  if (value === undefined || choices.includes(value)) return;
  const message = l10n.t('“{0}” must be one of {1}, not {2}.', name, choices.join(', '), JSON.stringify(value));
  throw new CanvasError('bad-input', message);
}

export function checkMarks({ approvals, spendingCap }: Partial<Marks>): void {
  checkChoice('approvals', approvals, ['always', 'risky', 'never']);
  if (spendingCap !== undefined && !(Number.isFinite(spendingCap) && spendingCap > 0)) {
    throw new CanvasError('bad-input', l10n.t('A spending cap is an amount above zero.'));
  }
}
