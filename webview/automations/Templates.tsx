import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import { Icon } from '../ui/controls';
import { WhenLoaded } from '../ui/feedback';
import { Section } from '../ui/layout';
import { useLoad } from '../ui/requests';
import { host, openForm, show } from './host';

export function Templates() {
  const templates = useLoad(() => host.templates()).value ?? [];
  const [browsing, setBrowsing] = useState(false);
  return (
    <Section title={l10n.t('Start from a template')}>
      <div className="templates">
        {templates.map(({ id, icon, description, draft }) => (
          <Card key={id} icon={icon} title={draft.name} text={description} onClick={() => openForm(draft)} />
        ))}
      </div>
      <details onToggle={(event) => setBrowsing(event.currentTarget.open)}>
        <summary>{l10n.t('More from the OpenHands catalogue')}</summary>
        {browsing && <Catalogue />}
      </details>
    </Section>
  );
}

function Catalogue() {
  return (
    <WhenLoaded load={useLoad(() => host.catalogue())}>
      {(entries) => (
        <div className="templates">
          {entries.map(({ id, name, description, fields }) => (
            <Card
              key={id}
              icon={fields ? 'library' : 'comment-discussion'}
              title={name}
              text={description}
              onClick={() => show(`catalogue/${id}`)}
            />
          ))}
        </div>
      )}
    </WhenLoaded>
  );
}

function Card({ icon, title, text, onClick }: { icon: string; title: string; text: string; onClick: () => void }) {
  return (
    <button type="button" className="template" onClick={onClick}>
      <strong>
        <Icon name={icon} /> {title}
      </strong>
      <span className="muted">{text}</span>
    </button>
  );
}
