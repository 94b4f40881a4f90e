import * as l10n from '@vscode/l10n';
import { AddonList } from '../addons/AddonList';
import type { SectionProps } from '../section';

export function Skills({ backend }: SectionProps) {
  const hint = l10n.t(
    'Instructions that the OpenHands agent reads when a task calls for them. Changes apply to new conversations.',
  );
  return <AddonList backend={backend} kind="skills" title={l10n.t('Skills')} hint={hint} />;
}
