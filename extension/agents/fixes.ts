import * as l10n from '@vscode/l10n';
import type { Fix } from '../common/errors';

/** Opens a settings page, on the form of `subject` if there is one. */
export function settingsFix(section: 'models' | 'agents' | 'secrets', subject?: string): Fix {
  return { label: l10n.t('Open settings'), command: 'agentCanvas.openSettings', args: [section, subject] };
}

export function setUpFix(agent?: string): Fix {
  return { label: l10n.t('Set up'), command: 'agentCanvas.setUp', args: agent ? [agent] : [] };
}
