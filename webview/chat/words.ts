import * as l10n from '@vscode/l10n';
import type { ApprovalMode, Place } from '../../extension/protocol/conversation';

export interface Wording {
  icon: string;
  label: string;
  detail?: string;
}

export const placeWords = (): Record<Place, Wording> => ({
  folder: { icon: 'folder', label: l10n.t('In place'), detail: l10n.t('Edits the files that you have open') },
  worktree: {
    icon: 'git-branch',
    label: l10n.t('Worktree'),
    detail: l10n.t('A copy on its own branch, to land later'),
  },
  container: { icon: 'package', label: l10n.t('Container'), detail: l10n.t('A clone, kept apart from your machine') },
});

export const approvalWords = (): Record<ApprovalMode, Wording> => ({
  always: { icon: 'lock', label: l10n.t('Always ask'), detail: l10n.t('Before every edit and command') },
  risky: { icon: 'shield', label: l10n.t('Ask if risky'), detail: l10n.t('Edits go through, and can be rewound') },
  never: { icon: 'unlock', label: l10n.t('Never ask'), detail: l10n.t('The agent runs anything, unasked') },
});

export const formatNumber = (value: number, options: Intl.NumberFormatOptions) =>
  value.toLocaleString(document.documentElement.lang, options);
