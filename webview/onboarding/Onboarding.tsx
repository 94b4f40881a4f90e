import * as l10n from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import { host, useSaved } from '../settings/agents/host';
import { Icon, LinkButton, Progress } from '../ui/controls';
import { ProblemNotice, WhenLoaded } from '../ui/feedback';
import { useLoad, type Loaded } from '../ui/requests';
import { AgentCards } from './AgentCards';
import { CredentialsStep } from './CredentialsStep';
import { Hello, Revive } from './Finish';
import { occasion, onboarding, useProgress } from './host';

export function Onboarding() {
  const { backend, failed } = occasion;
  const [chosen, setChosen] = useState(occasion.agent);
  const overview = useSaved(() => host.agents(backend.id));
  const hasEditorModels = Boolean(useLoad(() => host.editorModels()).value?.length);
  const server = useLoad(() => onboarding.connect());
  const download = useLoad(async () => (chosen ? onboarding.download(chosen).then(() => true) : false), chosen);

  return (
    <main className="onboarding">
      <h1>{failed ? l10n.t('Fix the credentials') : l10n.t('Set up Agent Canvas')}</h1>
      <WhenLoaded load={overview}>
        {({ agents, presets, canSignIn }) => {
          const agent = agents.find(({ id }) => id === chosen);
          const isReady = agent?.access.ready ?? false;
          return (
            <ol>
              <Step number={1} title={l10n.t('Choose an agent')} isDone={Boolean(agent)}>
                {failed && agent ? (
                  <p>{agent.name}</p>
                ) : (
                  <AgentCards {...{ agents, chosen, hasEditorModels }} onChoose={setChosen} />
                )}
              </Step>
              <Step
                number={2}
                title={l10n.t('Check the backend')}
                isDone={Boolean(server.value && (!agent || download.value))}
              >
                <Task step="connect" load={server} waiting={l10n.t('Connecting to {0}', backend.name)}>
                  <p>{l10n.t('{0} is running Agent Server {1}.', backend.name, server.value ?? '')}</p>
                </Task>
                {agent && <Task step="download" load={download} waiting={l10n.t('Getting {0} ready', agent.name)} />}
              </Step>
              <Step number={3} title={l10n.t('Set credentials')} isDone={isReady && !failed}>
                {agent && (
                  <CredentialsStep
                    key={agent.id}
                    {...{ agent, canSignIn, hasEditorModels }}
                    preset={presets.find(({ id }) => id === agent.preset)}
                  />
                )}
              </Step>
              <Step
                number={4}
                title={failed ? l10n.t('Continue the conversation') : l10n.t('Say hello')}
                isDone={false}
              >
                {agent && (failed ? <Revive title={failed.title} /> : <Hello key={agent.id} agent={agent} />)}
              </Step>
            </ol>
          );
        }}
      </WhenLoaded>
    </main>
  );
}

function Step({
  number,
  title,
  isDone,
  children,
}: {
  number: number;
  title: string;
  isDone: boolean;
  children: ReactNode;
}) {
  return (
    <li className={isDone ? 'done' : undefined}>
      <span className="marker" aria-hidden>
        {isDone ? <Icon name="check" /> : number}
      </span>
      <section aria-label={title}>
        <h2>
          {title} {isDone && <span className="offscreen">{l10n.t('(done)')}</span>}
        </h2>
        {children}
      </section>
    </li>
  );
}

/** Long work that runs while the user goes on with the other steps. */
function Task(props: { step: 'connect' | 'download'; load: Loaded<unknown>; waiting: string; children?: ReactNode }) {
  const { step, load, waiting, children } = props;
  const message = useProgress(step);
  const [retried, setRetried] = useState<unknown>();
  if (load.problem && load.problem !== retried) {
    const problem = load.problem.code === 'cancelled' ? { message: l10n.t('Cancelled.') } : load.problem;
    const retry = () => {
      setRetried(load.problem);
      load.reload();
    };
    return <ProblemNotice problem={problem} retry={retry} />;
  }
  if (load.value) return children;
  return (
    <div className="actions">
      <Progress>{message ?? waiting}</Progress>
      <LinkButton onClick={() => void onboarding.cancel(step)}>{l10n.t('Cancel')}</LinkButton>
    </div>
  );
}
