import * as l10n from '@vscode/l10n';
import { Button, LinkButton } from '../../ui/controls';
import { ProblemNotice, WhenLoaded } from '../../ui/feedback';
import { Item, Items, Section } from '../../ui/layout';
import { useAction } from '../../ui/requests';
import type { SectionProps } from '../section';
import { AgentForm } from './AgentForm';
import { BackendOptions } from './BackendOptions';
import { editing } from './editing';
import { host, useSaved } from './host';
import { Named, RowActions } from './RowActions';

export function Agents({ backend, subject }: SectionProps) {
  const load = useSaved(() => host.agents(backend));
  const action = useAction();
  const { id, isCopy, open, close } = editing('agents', subject);
  if (subject === 'backend') return <BackendOptions backend={backend} close={close} />;

  return (
    <WhenLoaded load={load}>
      {({ agents, ...offers }) => {
        const edited = agents.find((agent) => agent.id === id);
        if (edited || subject === 'new' || subject === 'new-acp') {
          return (
            <AgentForm
              key={subject}
              {...offers}
              backend={backend}
              agent={edited}
              firstKind={subject === 'new-acp' ? 'acp' : 'openhands'}
              isCopy={isCopy}
              close={close}
            />
          );
        }
        return (
          <>
            <Section
              title={l10n.t('Agents')}
              hint={l10n.t(
                'These are yours, and run on any backend. A change of default affects only new conversations.',
              )}
              actions={
                <Button primary onClick={() => open('new')}>
                  {l10n.t('Add agent')}
                </Button>
              }
            >
              <ProblemNotice problem={action.problem} />
              <Items>
                {agents.map(({ id, name, access, isDefault, builtIn, edited, preset, command }) => {
                  const remove = () => action.run(() => host.deleteAgent(id, name));
                  return (
                    <Item
                      key={id}
                      title={<Named name={name} isDefault={isDefault} />}
                      detail={preset || !command ? access.summary : <code>{command}</code>}
                      actions={
                        <>
                          {preset && offers.canSignIn && !access.ready && (
                            <LinkButton onClick={() => void action.run(() => host.signIn(id))}>
                              {l10n.t('Sign in')}
                            </LinkButton>
                          )}
                          {!isDefault && access.ready && (
                            <LinkButton onClick={() => void action.run(() => host.makeDefaultAgent(id))}>
                              {l10n.t('Make default')}
                            </LinkButton>
                          )}
                          <RowActions
                            name={name}
                            edit={() => open(id)}
                            duplicate={() => open(`copy:${id}`)}
                            reset={builtIn && edited && remove}
                            remove={!builtIn && remove}
                          />
                        </>
                      }
                    />
                  );
                })}
              </Items>
            </Section>
            <Section
              title={l10n.t('On this backend')}
              hint={l10n.t('Memory and the critic’s key apply to all of its OpenHands agents.')}
              actions={<Button onClick={() => open('backend')}>{l10n.t('Memory and critic…')}</Button>}
            >
              <BackendAgents backend={backend} />
            </Section>
          </>
        );
      }}
    </WhenLoaded>
  );
}

function BackendAgents({ backend }: { backend: string }) {
  const { value: names = [], problem, reload } = useSaved(() => host.backendAgents(backend));
  const detail = l10n.t('Made by another client. It runs only here, and is edited there.');
  if (!names.length) return <ProblemNotice problem={problem} retry={reload} />;
  return (
    <Items>
      {names.map((name) => (
        <Item key={name} title={name} detail={detail} />
      ))}
    </Items>
  );
}
