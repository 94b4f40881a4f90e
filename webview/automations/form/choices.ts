import * as l10n from '@vscode/l10n';
import type { AgentChoice, ApprovalMode, Place } from '../../../extension/protocol/conversation';

export const placeChoices = (): { value: Place; label: string }[] => [
  { value: 'worktree', label: l10n.t('A fresh worktree') },
  { value: 'container', label: l10n.t('A container') },
  { value: 'folder', label: l10n.t('In place') },
];

export const approvalChoices = (): { value: ApprovalMode; label: string }[] => [
  { value: 'risky', label: l10n.t('Ask if risky') },
  { value: 'always', label: l10n.t('Always ask') },
  { value: 'never', label: l10n.t('Never ask') },
];

export const agentName = (agent: AgentChoice | undefined) =>
  typeof agent === 'object' ? agent.command.join(' ') : (agent ?? '');
