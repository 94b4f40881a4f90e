import * as l10n from '@vscode/l10n';
import { navigate } from '../../panel/location';
import { LinkButton } from '../../ui/controls';
import { AddonList } from '../addons/AddonList';
import type { SectionProps } from '../section';

export function Plugins({ backend }: SectionProps) {
  const hint = (
    <>
      {l10n.t(
        'Bundles of skills, hooks and MCP servers. An enabled plugin joins every new conversation, and its hooks run without asking.',
      )}{' '}
      <LinkButton onClick={() => navigate({ tab: 'settings', section: 'hooks' })}>
        {l10n.t("Review this repository's own plugins")}
      </LinkButton>
    </>
  );
  return <AddonList backend={backend} kind="plugins" title={l10n.t('Plugins')} hint={hint} />;
}
