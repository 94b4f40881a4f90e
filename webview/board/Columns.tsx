import * as l10n from '@vscode/l10n';
import { VList } from 'virtua';
import type { Card } from '../../extension/protocol/board';
import type { SearchHit } from '../../extension/protocol/rows';
import { inOrder, stageName, stageOf, STAGES, type Stage } from '../../extension/protocol/stages';
import { useArmed } from '../ui/armed';
import { ConversationCard } from './ConversationCard';

function emptyText(stage: Stage): string {
  return {
    needsYou: l10n.t('Nothing is waiting for you.'),
    working: l10n.t('No agent is working.'),
    toReview: l10n.t('No changes to review.'),
    done: l10n.t('Nothing is done yet.'),
  }[stage];
}

export function Columns({ cards, hits }: { cards: Card[]; hits?: Map<string, SearchHit> }) {
  const byStage = Map.groupBy(cards.toSorted(inOrder('updated')), stageOf);
  // Answering one card moves the next under the pointer, so any change in this column disarms all of it.
  const armed = useArmed((byStage.get('needsYou') ?? []).map(({ id, request }) => request?.id ?? id).join());
  return (
    <div className="columns">
      {STAGES.map((stage) => {
        const members = byStage.get(stage) ?? [];
        return (
          <section key={stage} aria-label={stageName(stage)} className={members.length > 0 ? undefined : 'vacant'}>
            <h2>
              {stageName(stage)} <span className="badge">{members.length}</span>
            </h2>
            {members.length === 0 ? (
              <p className="muted">{hits ? l10n.t('Nothing found') : emptyText(stage)}</p>
            ) : (
              <VList data={members} className="column">
                {(card) => (
                  <ConversationCard
                    key={card.id}
                    card={card}
                    armed={armed || stage !== 'needsYou'}
                    hit={hits?.get(card.id)}
                  />
                )}
              </VList>
            )}
          </section>
        );
      })}
    </div>
  );
}
