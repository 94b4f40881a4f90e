import './settings.css';
import * as l10n from '@vscode/l10n';
import { lazy, Suspense, useState } from 'react';
import type { SettingsSection } from '../../extension/protocol/panel';
import { navigate, panel } from '../panel/location';
import { Select } from '../ui/fields';
import { Tabs } from '../ui/layout';
import { useLoad } from '../ui/requests';

const sections = [
  { id: 'models', label: l10n.t('Models'), Page: lazy(() => import('./models/Models')) },
  { id: 'agents', label: l10n.t('Agents'), Page: lazy(() => import('./agents/Agents')) },
  { id: 'secrets', label: l10n.t('Secrets'), Page: lazy(() => import('./secrets/Secrets')) },
  { id: 'mcp', label: l10n.t('MCP servers'), Page: lazy(() => import('./mcp/Mcp')) },
  { id: 'skills', label: l10n.t('Skills'), Page: lazy(() => import('./skills/Skills')) },
  { id: 'plugins', label: l10n.t('Plugins'), Page: lazy(() => import('./plugins/Plugins')) },
  { id: 'hooks', label: l10n.t('Hooks'), Page: lazy(() => import('./hooks/Hooks')) },
  { id: 'apps', label: l10n.t('Apps'), Page: lazy(() => import('./apps/Apps')) },
] as const;

export default function Settings({ section = 'models', subject }: { section?: SettingsSection; subject?: string }) {
  const backends = useLoad(() => panel.backends()).value ?? [];
  const [backend, setBackend] = useState('local');
  const { Page } = sections.find(({ id }) => id === section) ?? sections[0];
  return (
    <div className="settings">
      <aside aria-label={l10n.t('Settings')}>
        <Select
          label={l10n.t('Backend')}
          value={backend}
          onChange={setBackend}
          options={backends.map(({ id, name }) => ({ value: id, label: name }))}
        />
        <Tabs
          vertical
          label={l10n.t('Settings')}
          tabs={sections}
          selected={section}
          onSelect={(id) => navigate({ tab: 'settings', section: id })}
        />
      </aside>
      <div>
        <Suspense>
          <Page key={backend} backend={backend} subject={subject} />
        </Suspense>
      </div>
    </div>
  );
}
