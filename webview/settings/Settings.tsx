import './settings.css';
import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { SettingsSection } from '../../extension/protocol/panel';
import { navigate, panel } from '../panel/location';
import { Select } from '../ui/fields';
import { Tabs } from '../ui/layout';
import { useLoad } from '../ui/requests';
import { Agents } from './agents/Agents';
import { Apps } from './apps/Apps';
import { Hooks } from './hooks/Hooks';
import { Mcp } from './mcp/Mcp';
import { Models } from './models/Models';
import { Plugins } from './plugins/Plugins';
import { Secrets } from './secrets/Secrets';
import { Skills } from './skills/Skills';

const sections = [
  { id: 'models', label: l10n.t('Models'), Page: Models },
  { id: 'agents', label: l10n.t('Agents'), Page: Agents },
  { id: 'secrets', label: l10n.t('Secrets'), Page: Secrets },
  { id: 'mcp', label: l10n.t('MCP servers'), Page: Mcp },
  { id: 'skills', label: l10n.t('Skills'), Page: Skills },
  { id: 'plugins', label: l10n.t('Plugins'), Page: Plugins },
  { id: 'hooks', label: l10n.t('Hooks'), Page: Hooks },
  { id: 'apps', label: l10n.t('Apps'), Page: Apps },
] as const;

export function Settings({ section = 'models', subject }: { section?: SettingsSection; subject?: string }) {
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
        <Page key={backend} backend={backend} subject={subject} />
      </div>
    </div>
  );
}
