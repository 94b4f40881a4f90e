import * as l10n from '@vscode/l10n';
import type { Card } from '../../extension/protocol/board';
import { dollars, folderName } from '../../extension/protocol/stages';
import { Empty } from '../ui/feedback';
import { Section } from '../ui/layout';

const DAYS_SHOWN = 31;

type Entry = [name: string, cost: number];

function totals(entries: Entry[]): Entry[] {
  const byName = Map.groupBy(entries, ([name]) => name);
  return Array.from(byName, ([name, group]): Entry => [name, group.reduce((sum, [, cost]) => sum + cost, 0)]).sort(
    (a, b) => b[1] - a[1],
  );
}

/** What the log does not account for goes to the conversation's last day. */
function daysOf({ cost = 0, costByDay = {}, updatedAt }: Card): Entry[] {
  const days = Object.entries(costByDay);
  const rest = days.reduce((left, [, spent]) => left - spent, cost);
  return rest > 1e-6 ? [...days, [new Date(updatedAt).toISOString().slice(0, 'YYYY-MM-DD'.length), rest]] : days;
}

export function Spending({ cards }: { cards: Card[] }) {
  const paid = cards.filter(({ cost }) => cost);
  if (paid.length === 0) return <Empty icon="credit-card">{l10n.t('No agent has reported a cost yet.')}</Empty>;
  const by = (name: (card: Card) => string) => totals(paid.map((card) => [name(card), card.cost!]));
  const days = totals(paid.flatMap(daysOf)).sort(([a], [b]) => b.localeCompare(a));
  return (
    <Section
      title={l10n.t('Spending: {0}', dollars(by(() => '')[0]![1]))}
      hint={l10n.t('As the agents report it, for conversations that have not been deleted.')}
    >
      <div className="spending">
        <Totals heading={l10n.t('Day')} entries={days.slice(0, DAYS_SHOWN)} />
        <Totals heading={l10n.t('Agent')} entries={by(({ agent }) => agent)} />
        <Totals heading={l10n.t('Repository')} entries={by(({ folder }) => folderName(folder))} />
      </div>
    </Section>
  );
}

function Totals({ heading, entries }: { heading: string; entries: Entry[] }) {
  return (
    <table>
      <thead>
        <tr>
          <th>{heading}</th>
          <th>{l10n.t('Cost')}</th>
        </tr>
      </thead>
      <tbody>
        {entries.map(([name, cost]) => (
          <tr key={name}>
            <td>{name}</td>
            <td>{dollars(cost)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
