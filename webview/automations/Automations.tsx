import './automations.css';
import * as l10n from '@vscode/l10n';
import { useEffect } from 'react';
import type { Dashboard } from '../../extension/protocol/automations';
import { Icon, LinkButton } from '../ui/controls';
import { Empty, WhenLoaded } from '../ui/feedback';
import { CatalogueForm } from './CatalogueForm';
import { Detail } from './Detail';
import { Form } from './form/Form';
import { GitSyncPage } from './GitSyncPage';
import { host, show, useLive } from './host';
import { Overview } from './Overview';

const REFRESH_MS = 3000;

export function Automations({ subject }: { subject?: string }) {
  const dashboard = useLive(() => host.dashboard());
  useEffect(() => {
    const timer = setInterval(() => void host.refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <div className="automations">
      {subject && (
        <LinkButton onClick={() => show()}>
          <Icon name="arrow-left" /> {l10n.t('All automations')}
        </LinkButton>
      )}
      <WhenLoaded load={dashboard}>
        {(value) => <Subject key={subject} subject={subject} dashboard={value} />}
      </WhenLoaded>
    </div>
  );
}

function Subject({ subject, dashboard }: { subject?: string; dashboard: Dashboard }) {
  if (!subject) return <Overview dashboard={dashboard} />;
  const [page, id = subject] = subject.split('/');
  const automation = dashboard.automations.find((candidate) => candidate.id === id);
  if (page === 'form') return <Form token={id} existing={automation} backends={dashboard.backends} />;
  if (page === 'catalogue') return <CatalogueForm id={id} backends={dashboard.backends} />;
  if (page === 'sync') return <GitSyncPage backends={dashboard.backends} />;
  if (automation) return <Detail automation={automation} backends={dashboard.backends} />;
  return <Empty icon="watch">{l10n.t('This automation no longer exists.')}</Empty>;
}
