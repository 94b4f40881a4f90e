import { mount } from '../ui/mount';
import '../ui/toolkit';
import './panel.css';
import * as l10n from '@vscode/l10n';
import { Automations } from '../automations/Automations';
import { Board } from '../board/Board';
import { Settings } from '../settings/Settings';
import { Tabs } from '../ui/layout';
import { navigate, useLocation } from './location';

function Panel() {
  const location = useLocation();
  const tabs = [
    { id: 'board', label: l10n.t('Canvas') },
    { id: 'automations', label: l10n.t('Automations') },
    { id: 'settings', label: l10n.t('Settings') },
  ] as const;
  return (
    <div className="panel">
      <nav>
        <Tabs label="Agent Canvas" tabs={tabs} selected={location.tab} onSelect={(tab) => navigate({ tab })} />
      </nav>
      <main>
        <h1 className="offscreen">{tabs.find(({ id }) => id === location.tab)?.label}</h1>
        {location.tab === 'board' && <Board subject={location.subject} />}
        {location.tab === 'automations' && <Automations subject={location.subject} />}
        {location.tab === 'settings' && <Settings section={location.section} subject={location.subject} />}
      </main>
    </div>
  );
}

mount(<Panel />);
