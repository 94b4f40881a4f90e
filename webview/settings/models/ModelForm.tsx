import * as l10n from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import type { WithKeys } from '../../../extension/protocol/agent-settings';
import type { Connection, Model, ModelDraft } from '../../../extension/protocol/agents';
import { WhenLoaded } from '../../ui/feedback';
import { Select, TextField } from '../../ui/fields';
import { useLoad } from '../../ui/requests';
import { EditorForm, Fold } from '../agents/EditorForm';
import { KeyField } from '../agents/fields';
import { host } from '../agents/host';
import { SchemaFields } from '../agents/SchemaFields';
import { AddressFields } from './AddressFields';
import { ChatGptModel, CompatibleModel, EditorModel, ProviderModel } from './pickers';
import { AS_TYPED, CHATGPT, COMPATIBLE, EDITOR, joinModel, providerOptions, splitModel } from './providers';

interface Props {
  title?: string;
  backend: string;
  model?: WithKeys<Model>;
  isCopy?: boolean;
  connections: Connection[];
  /** For a new model. */
  firstProvider?: string;
  onSaved: (model: Model) => unknown;
  cancel?: () => void;
}

type Fields = Omit<ModelDraft, 'model'>;

export function ModelForm({
  title,
  backend,
  model,
  isCopy,
  connections,
  firstProvider = 'anthropic',
  onSaved,
  cancel,
}: Props) {
  const [{ provider, name }, setChoice] = useState(model ? splitModel(model) : { provider: firstProvider, name: '' });
  const [fields, setFields] = useState<Fields>({
    ...model,
    ...(isCopy && { id: undefined, name: '', copyOf: model?.id }),
  });
  const change = (next: Fields) => setFields((current) => ({ ...current, ...next }));
  const providers = useLoad(() => host.providers(backend)).value ?? [];
  const draft = { ...fields, ...joinModel(provider, name) };

  const chooseProvider = (next: string) => {
    setChoice({ provider: next, name: '' });
    // One provider's key must not be sent to another.
    change({ baseUrl: '', connection: '', keys: { api_key: null } });
  };
  const onChange = (next: string, baseUrl?: string) => {
    setChoice({ provider, name: next });
    if (baseUrl) change({ baseUrl, connection: '' });
  };
  const picker = { backend, value: name, onChange };
  const pickers: Record<string, ReactNode> = {
    [EDITOR]: <EditorModel {...picker} />,
    [CHATGPT]: <ChatGptModel {...picker} />,
    [COMPATIBLE]: <CompatibleModel {...picker} />,
    [AS_TYPED]: <TextField label={l10n.t('Model')} placeholder="provider/model" value={name} onChange={onChange} />,
  };

  return (
    <EditorForm
      title={title}
      test={() => host.testModel(backend, draft)}
      save={() => host.saveModel(draft).then(onSaved)}
      cancel={cancel}
    >
      <Select
        label={l10n.t('Provider')}
        options={providerOptions([...providers, provider])}
        value={provider}
        onChange={chooseProvider}
      />
      {pickers[provider] ?? <ProviderModel {...picker} provider={provider} />}
      {draft.source === 'api' && connections.length > 0 && (
        <Select
          label={l10n.t('Connection')}
          options={[
            { value: '', label: l10n.t('A key of its own') },
            ...connections.map((connection) => ({ value: connection.id, label: connection.name })),
          ]}
          value={fields.connection ?? ''}
          onChange={(connection) => change({ connection })}
        />
      )}
      {draft.source === 'api' && !fields.connection && (
        <AddressFields value={fields} stored={model?.stored} needsUrl={provider === COMPATIBLE} change={change} />
      )}
      <TextField
        label={l10n.t('Name')}
        placeholder={name.split('/').at(-1)}
        value={fields.name ?? ''}
        onChange={(text) => change({ name: text })}
      />
      <Fold title={l10n.t('Advanced options')}>
        <Advanced backend={backend} stored={model?.stored} fields={fields} change={change} />
      </Fold>
    </EditorForm>
  );
}

function Advanced(props: { backend: string; stored?: string[]; fields: Fields; change: (fields: Fields) => void }) {
  const { backend, stored = [], fields, change } = props;
  const { options = {}, keys = {} } = fields;
  const [filter, setFilter] = useState('');
  return (
    <WhenLoaded load={useLoad(() => host.modelFields(backend))}>
      {(schema) => {
        const found = schema.filter(({ key, label }) =>
          `${key} ${label}`.toLowerCase().includes(filter.trim().toLowerCase()),
        );
        return (
          <>
            <TextField label={l10n.t('Find an option')} type="search" value={filter} onChange={setFilter} />
            <SchemaFields fields={found} value={options} onChange={(next) => change({ options: next })} />
            {found
              .filter(({ secret }) => secret)
              .map(({ key, label }) => (
                <KeyField
                  key={key}
                  label={label}
                  isStored={stored.includes(key)}
                  value={keys[key]}
                  onChange={(value) => change({ keys: { ...keys, [key]: value } })}
                />
              ))}
          </>
        );
      }}
    </WhenLoaded>
  );
}
