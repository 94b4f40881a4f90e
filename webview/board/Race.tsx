import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { Card, TestResult } from '../../extension/protocol/board';
import { dollars, stateOf } from '../../extension/protocol/stages';
import { Button, Icon, LinkButton } from '../ui/controls';
import { Notice, ProblemNotice } from '../ui/feedback';
import { useKept } from '../ui/host';
import { Section } from '../ui/layout';
import { useAction } from '../ui/requests';
import { LineCounts } from '../ui/text/Diff';
import { host } from './cards';
import { duration, Elapsed } from './Elapsed';
import { StateIcon } from './StateIcon';

const nameOf = ({ agent, model }: Card) => (model ? `${agent} · ${model}` : agent);

const canLand = ({ status, unlanded }: Card) => status !== 'working' && Boolean(unlanded);

/** The rivals of one race, side by side. */
export function Race({ rivals }: { rivals: Card[] }) {
  const [command, setCommand] = useKept('race.test', '');
  const [results, setResults] = useState<Record<string, TestResult | 'running'>>({});
  const [picked, setPicked] = useState<string[]>([]);
  const [landed, setLanded] = useState<{ name: string; conflicts: string[] }>();
  const testing = useAction();
  const { busy, problem, run } = useAction();

  // One at a time, since test suites tend to want the same ports.
  const test = () =>
    testing.run(async () => {
      setResults({});
      for (const { id } of rivals.filter(({ archived }) => !archived)) {
        setResults((before) => ({ ...before, [id]: 'running' }));
        const result = await host.test(id, command);
        setResults((before) => ({ ...before, [id]: result }));
      }
    });
  const land = (card: Card) =>
    run(async () => setLanded({ name: nameOf(card), conflicts: await host.declareWinner(card.id) }));

  return (
    <Section
      title={rivals[0]?.title ?? l10n.t('This race has no conversations left.')}
      hint={l10n.t('Landing one archives the others. They can be restored.')}
    >
      <div className="actions">
        <input
          aria-label={l10n.t('Test command')}
          placeholder={l10n.t('Test command, such as npm test')}
          size={36}
          value={command}
          onChange={(event) => setCommand(event.target.value)}
        />
        <Button disabled={!command.trim()} onClick={testing.busy ? () => host.cancelTests() : test}>
          {testing.busy ? l10n.t('Cancel') : l10n.t('Run in each')}
        </Button>
        <Button
          disabled={picked.length < 2}
          title={l10n.t('Tick two rows')}
          onClick={() => run(() => host.compare(picked[0]!, picked[1]!))}
        >
          {l10n.t('Diff the two ticked')}
        </Button>
      </div>
      <ProblemNotice problem={problem ?? testing.problem} />
      {landed && (
        <Notice level={landed.conflicts.length > 0 ? 'warning' : 'info'}>
          {landed.conflicts.length > 0
            ? l10n.t('The work of {0} conflicts with your folder in {1}.', landed.name, landed.conflicts.join(', '))
            : l10n.t('The work of {0} is in your folder, uncommitted.', landed.name)}
        </Notice>
      )}
      <table className="race">
        <thead>
          <tr>
            {[
              l10n.t('Agent'),
              l10n.t('State'),
              l10n.t('Files'),
              l10n.t('Duration'),
              l10n.t('Cost'),
              l10n.t('Test'),
              l10n.t('Actions'),
            ].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rivals.map((card) => {
            const { id, changes, cost } = card;
            const pick = (wanted: boolean) =>
              setPicked(wanted ? [...picked.slice(-1), id] : picked.filter((other) => other !== id));
            return (
              <tr key={id}>
                <td>
                  <div className="actions">
                    <input
                      type="checkbox"
                      aria-label={l10n.t('Compare {0}', nameOf(card))}
                      checked={picked.includes(id)}
                      onChange={(event) => pick(event.target.checked)}
                    />
                    <LinkButton onClick={() => void host.act('open', id)}>{nameOf(card)}</LinkButton>
                  </div>
                </td>
                <td>
                  <StateIcon summary={card} /> <span aria-hidden>{stateOf(card).name}</span>
                </td>
                <td>
                  {changes?.files ?? 0}{' '}
                  {!!changes?.files && (
                    <>
                      (<LineCounts {...changes} />)
                    </>
                  )}
                </td>
                <td>
                  <Elapsed summary={card} />
                </td>
                <td>{cost ? dollars(cost) : '–'}</td>
                <td>
                  <Outcome result={results[id]} running={testing.busy} />
                </td>
                <td>
                  <div className="actions">
                    <Button disabled={!changes?.files} onClick={() => host.act('review', id)}>
                      {l10n.t('Review')}
                    </Button>
                    <Button primary disabled={busy || !canLand(card)} onClick={() => land(card)}>
                      {l10n.t('Land')}
                    </Button>
                  </div>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Section>
  );
}

function Outcome({ result, running }: { result?: TestResult | 'running'; running: boolean }) {
  if (!result || result === 'running') return result && running ? <Icon name="loading" spin /> : '–';
  const time = duration(result.seconds);
  return (
    <details>
      <summary className={result.passed ? 'added' : 'removed'}>
        {result.passed ? l10n.t('Passed in {0}', time) : l10n.t('Failed in {0}', time)}
      </summary>
      <pre tabIndex={0}>{result.output}</pre>
    </details>
  );
}
