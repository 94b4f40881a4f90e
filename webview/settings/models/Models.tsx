import * as l10n from '@vscode/l10n';
import type { WithKeys } from '../../../extension/protocol/agent-settings';
import type { Connection, Model } from '../../../extension/protocol/agents';
import { Button, LinkButton } from '../../ui/controls';
import { Empty, ProblemNotice, WhenLoaded } from '../../ui/feedback';
import { Item, Items, Section } from '../../ui/layout';
import { useAction } from '../../ui/requests';
import { editing } from '../agents/editing';
import { host, useSaved } from '../agents/host';
import { Named, RowActions } from '../agents/RowActions';
import type { SectionProps } from '../section';
import { ConnectionForm } from './ConnectionForm';
import { ModelForm } from './ModelForm';

function describeAddress({ baseUrl, stored }: WithKeys<Pick<Connection, 'baseUrl'>>): string {
  return [baseUrl, stored.length ? l10n.t('key saved') : l10n.t('no key')].filter(Boolean).join(' · ');
}

function describeSource(model: WithKeys<Model>, connections: Connection[]): string {
  if (model.source === 'editor') return l10n.t('from VS Code');
  if (model.source === 'chatgpt') return l10n.t('ChatGPT subscription');
  return connections.find(({ id }) => id === model.connection)?.name ?? describeAddress(model);
}

export function Models({ backend, subject }: SectionProps) {
  const load = useSaved(() => host.models());
  const action = useAction();
  const { id, isCopy, open, close } = editing('models', subject);
  const remover = (entry: { id: string; name: string }) => () =>
    action.run(() => host.deleteModel(entry.id, entry.name));

  return (
    <WhenLoaded load={load}>
      {({ models, connections }) => {
        const [model, connection] = [models.find((m) => m.id === id), connections.find((c) => c.id === id)];
        if (connection || subject === 'connection')
          return <ConnectionForm key={subject} connection={connection} onSaved={close} cancel={close} />;
        if (model || subject === 'new') {
          const title = model && !isCopy ? l10n.t('Edit {0}', model.name) : l10n.t('New model');
          return (
            <ModelForm
              key={subject}
              {...{ title, backend, model, isCopy, connections }}
              onSaved={close}
              cancel={close}
            />
          );
        }
        return (
          <>
            <Section
              title={l10n.t('Models')}
              hint={l10n.t(
                'The OpenHands agent runs on these. Keys stay in VS Code’s secret storage, and reach another backend only when you run the agent there.',
              )}
              actions={
                <Button primary onClick={() => open('new')}>
                  {l10n.t('Add model')}
                </Button>
              }
            >
              <ProblemNotice problem={action.problem} />
              {models.length === 0 && (
                <Empty icon="sparkle">
                  {l10n.t(
                    'No model yet. Use an API key, a ChatGPT subscription, a local model, or one that VS Code already has.',
                  )}
                </Empty>
              )}
              <Items>
                {models.map((entry, position) => (
                  <Item
                    key={entry.id}
                    title={<Named name={entry.name} isDefault={position === 0} />}
                    detail={`${entry.model} · ${describeSource(entry, connections)}`}
                    actions={
                      <>
                        {position > 0 && (
                          <LinkButton onClick={() => void action.run(() => host.makeDefaultModel(entry.id))}>
                            {l10n.t('Make default')}
                          </LinkButton>
                        )}
                        <RowActions
                          name={entry.name}
                          edit={() => open(entry.id)}
                          duplicate={() => open(`copy:${entry.id}`)}
                          remove={remover(entry)}
                        />
                      </>
                    }
                  />
                ))}
              </Items>
            </Section>
            <Section
              title={l10n.t('Connections')}
              hint={l10n.t('One key and base URL that several models share.')}
              actions={<Button onClick={() => open('connection')}>{l10n.t('Add connection')}</Button>}
            >
              <Items>
                {connections.map((entry) => (
                  <Item
                    key={entry.id}
                    title={entry.name}
                    detail={describeAddress(entry)}
                    actions={<RowActions name={entry.name} edit={() => open(entry.id)} remove={remover(entry)} />}
                  />
                ))}
              </Items>
            </Section>
          </>
        );
      }}
    </WhenLoaded>
  );
}
