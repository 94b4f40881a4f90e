import './board.css';
import * as l10n from '@vscode/l10n';
import { useEffect, useState } from 'react';
import type { Card } from '../../extension/protocol/board';
import type { SearchHit } from '../../extension/protocol/rows';
import { navigate } from '../panel/location';
import { Icon, LinkButton, Progress } from '../ui/controls';
import { ProblemNotice } from '../ui/feedback';
import { Checkbox } from '../ui/fields';
import { host, useCards, useChoices } from './cards';
import { Columns } from './Columns';
import { Launcher } from './Launcher';
import { Race } from './Race';
import { Spending } from './Spending';

/** `subject` is `race` to set one up, `race:<id>` to compare one, or `spending`. */
export function Board({ subject }: { subject?: string }) {
  const cards = useCards();
  if (!cards) return <Progress>{l10n.t('Loading…')}</Progress>;
  const race = subject?.match(/^race:(.+)/)?.[1];
  if (!race && subject !== 'spending') return <Overview cards={cards} racing={subject === 'race'} />;
  return (
    <div className="board">
      <LinkButton onClick={() => navigate({ tab: 'board' })}>
        <Icon name="arrow-left" /> {l10n.t('All conversations')}
      </LinkButton>
      {race ? (
        <Race rivals={cards.filter((card) => card.race === race).sort((a, b) => a.createdAt - b.createdAt)} />
      ) : (
        <Spending cards={cards} />
      )}
    </div>
  );
}

function Overview({ cards, racing }: { cards: Card[]; racing: boolean }) {
  const choices = useChoices(() => host.choices());
  const [query, setQuery] = useState('');
  const [archived, setArchived] = useState(false);
  const hits = useHits(query.trim());
  const shown = cards.filter((card) => (hits ? hits.has(card.id) : archived || !card.archived));
  return (
    <div className="board">
      {choices.value && <Launcher key={String(racing)} choices={choices.value} cards={cards} racing={racing} />}
      <ProblemNotice problem={choices.problem} retry={choices.reload} />
      <div className="actions filters">
        <input
          type="search"
          aria-label={l10n.t('Search')}
          placeholder={l10n.t('Search messages, commands and files')}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <Checkbox label={l10n.t('Include archived')} value={archived} onChange={setArchived} />
        <LinkButton onClick={() => navigate({ tab: 'board', subject: 'spending' })}>{l10n.t('Spending')}</LinkButton>
      </div>
      <Columns cards={shown} hits={hits} />
    </div>
  );
}

/** The last results stay until the next arrive, so that the board does not flash at each key. */
function useHits(query: string): Map<string, SearchHit> | undefined {
  const [hits, setHits] = useState<Map<string, SearchHit>>();
  useEffect(() => {
    let wanted = true;
    void host
      .search(query)
      .then((found) => wanted && setHits(query ? new Map(found.map((hit) => [hit.conversation, hit])) : undefined));
    return () => {
      wanted = false;
    };
  }, [query]);
  return hits;
}
