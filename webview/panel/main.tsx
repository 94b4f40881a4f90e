import { mount } from '../ui/mount';
import '../ui/toolkit';
import './panel.css';
import * as l10n from '@vscode/l10n';
import { lazy, Suspense } from 'react';
import { Tabs } from '../ui/layout';
import { navigate, useLocation } from './location';

const Board = lazy(() => import('../board/Board'));
const Automations = lazy(() => import('../automations/Automations'));
const Settings = lazy(() => import('../settings/Settings'));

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
        <Suspense>
          {location.tab === 'board' && <Board subject={location.subject} />}
          {location.tab === 'automations' && <Automations subject={location.subject} />}
          {location.tab === 'settings' && <Settings section={location.section} subject={location.subject} />}
        </Suspense>
      </main>
    </div>
  );
}

mount(<Panel />);
