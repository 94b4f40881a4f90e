import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { CatalogueEntry, CatalogueField, Dashboard } from '../../extension/protocol/automations';
import { Button } from '../ui/controls';
import { Notice, ProblemNotice, WhenLoaded } from '../ui/feedback';
import { Select, TextArea, TextField } from '../ui/fields';
import { Section } from '../ui/layout';
import { useAction, useLoad } from '../ui/requests';
import { BackendField } from './form/fields';
import { host } from './host';

export function CatalogueForm({ id, backends }: { id: string; backends: Dashboard['backends'] }) {
  return (
    <WhenLoaded load={useLoad(() => host.catalogue())}>
      {(entries) =>
        entries.filter((entry) => entry.id === id).map((entry) => <Entry key={id} entry={entry} backends={backends} />)
      }
    </WhenLoaded>
  );
}

function Entry({ entry, backends }: { entry: CatalogueEntry; backends: Dashboard['backends'] }) {
  const { id, name, description, needs, fields, script } = entry;
  const [backend, setBackend] = useState('local');
  const [values, setValues] = useState(() =>
    Object.fromEntries(fields?.map((field) => [field.name, field.value]) ?? []),
  );
  const { busy, problem, run } = useAction();
  const next = script ? l10n.t('Create, turned off') : fields ? l10n.t('Continue') : l10n.t('Set up with an agent');
  return (
    <Section title={name} hint={description}>
      <div className="form">
        {needs.length > 0 && <Notice>{l10n.t('It needs an MCP server or a secret for: {0}', needs.join(', '))}</Notice>}
        {script && (
          <Notice level="warning">
            {l10n.t(
              'This one is a Python program from the catalogue. It starts its own OpenHands conversations, with no approvals and no checkpoints.',
            )}
          </Notice>
        )}
        {script && <BackendField backends={backends} value={backend} onChange={setBackend} />}
        {fields?.map((field) => (
          <Input
            key={field.name}
            field={field}
            value={values[field.name] ?? ''}
            onChange={(value) => setValues({ ...values, [field.name]: value })}
          />
        ))}
        <ProblemNotice problem={problem} />
        <div className="actions">
          <Button primary disabled={busy} onClick={() => run(() => host.useCatalogue(id, values, backend))}>
            {next}
          </Button>
        </div>
      </div>
    </Section>
  );
}

function Input({ field, ...state }: { field: CatalogueField; value: string; onChange: (value: string) => void }) {
  const props = { label: field.label, hint: field.help, ...state };
  if (field.options) return <Select {...props} options={field.options} />;
  return field.multiline ? <TextArea {...props} /> : <TextField {...props} />;
}
