import * as l10n from '@vscode/l10n';
import { memo, useState } from 'react';
import type { Card, CardAction } from '../../extension/protocol/board';
import type { SearchHit } from '../../extension/protocol/rows';
import { dollars, folderName, isActive } from '../../extension/protocol/stages';
import { navigate } from '../panel/location';
import { Button, Icon, IconButton, LinkButton } from '../ui/controls';
import { Notice, ProblemNotice } from '../ui/feedback';
import { useAction } from '../ui/requests';
import { Diff, LineCounts } from '../ui/text/Diff';
import { Exact } from '../ui/text/Exact';
import { host } from './cards';
import { Elapsed } from './Elapsed';
import { PromptBox } from './PromptBox';
import { StateIcon } from './StateIcon';

interface Props {
  card: Card;
  /** Whether the cards that wait have stood still for long enough to be answered. */
  armed: boolean;
  hit?: SearchHit;
}

/** A card is unmounted when it scrolls away or changes column, and what was typed in it outlasts that. */
const replies = new Map<string, string>();

export const ConversationCard = memo(function ConversationCard({ card, armed, hit }: Props) {
  const { id, status, request, glance, changes } = card;
  const [reply, showReply] = useState(replies.get(id));
  const { busy, problem, run } = useAction();
  const act = (action: CardAction) => () => void host.act(action, id, action === 'open' ? hit?.position : undefined);
  const answer = (allow: boolean) => () => armed && request && run(() => host.answer(id, request.id, allow));
  const setReply = (text?: string) => {
    if (text === undefined) replies.delete(id);
    else replies.set(id, text);
    showReply(text);
  };
  const active = isActive(status);
  const activity = card.queued
    ? l10n.t('Queued: the server has no free slot yet.')
    : hit?.excerpt || request?.title || card.activity;

  return (
    <article className={`card ${status}`} aria-label={card.title}>
      <header>
        <StateIcon summary={card} />
        <h3>
          <button onClick={act('open')}>{card.title}</button>
        </h3>
        {card.pinned && <Icon name="pinned" />}
      </header>
      <Facts card={card} />
      {glance ? (
        <div className="glance">
          <pre>
            <Exact text={glance.text} />
          </pre>
          {glance.diff && <Diff patch={glance.diff.patch} />}
        </div>
      ) : (
        activity && <p className="activity">{activity}</p>
      )}
      {card.overlaps?.map(({ conversation, title, paths }) => (
        <Notice key={conversation} level="warning">
          {l10n.t(
            'Would conflict with “{0}” in {1}',
            title,
            paths.slice(0, 5).join(', ') + (paths.length > 5 ? ', …' : ''),
          )}
        </Notice>
      ))}
      <ProblemNotice problem={problem} />
      {reply !== undefined && (
        <PromptBox
          label={request ? l10n.t('Reply, which denies the request') : l10n.t('Reply')}
          focused={!reply}
          value={reply}
          onChange={setReply}
          onSend={async () => !busy && (await run(() => host.reply(id, reply))) && setReply(undefined)}
        />
      )}
      <footer className="spread">
        <div className="actions">
          {glance && (
            <>
              <Button primary disabled={!armed || busy} onClick={answer(true)}>
                {l10n.t('Approve')}
              </Button>
              <Button disabled={!armed || busy} onClick={answer(false)}>
                {l10n.t('Deny')}
              </Button>
            </>
          )}
          {status === 'waiting' && !glance && (
            <Button primary onClick={act('open')}>
              {l10n.t('See the request')}
            </Button>
          )}
          {status === 'failed' && <Button onClick={act('resume')}>{l10n.t('Try again')}</Button>}
          {status === 'failed' && <Button onClick={act('handOff')}>{l10n.t('Hand off')}</Button>}
          {!!changes?.files && status !== 'waiting' && (
            <Button primary={status === 'idle'} onClick={act('review')}>
              {l10n.t('Review')}
            </Button>
          )}
          {card.unlanded && !active && (
            <Button primary={!changes?.files} onClick={act('land')}>
              {l10n.t('Land')}
            </Button>
          )}
        </div>
        <div className="tools">
          <IconButton
            icon="reply"
            label={l10n.t('Reply')}
            aria-expanded={reply !== undefined}
            onClick={() => setReply(reply === undefined ? '' : undefined)}
          />
          <IconButton icon="go-to-file" label={l10n.t('Open in a tab')} onClick={act('openInTab')} />
          {active && <IconButton icon="debug-stop" label={l10n.t('Stop')} onClick={act('stop')} />}
          {!active && !card.archived && (
            <IconButton icon="archive" label={l10n.t('Archive')} onClick={act('archive')} />
          )}
        </div>
      </footer>
    </article>
  );
});

function Facts({ card }: { card: Card }) {
  const { changes, cost, race } = card;
  return (
    <div className="facts muted">
      <span title={card.model}>{card.agent}</span>
      <Elapsed summary={card} />
      {!!cost && <span>{dollars(cost)}</span>}
      {!!changes?.files && <LineCounts {...changes} />}
      <span title={card.directory}>
        <Icon name={card.place === 'container' ? 'package' : 'folder'} /> {folderName(card.folder)}
      </span>
      {card.branch && (
        <span className="truncate" title={card.branch}>
          <Icon name="git-branch" /> {card.place === 'folder' ? card.branch : folderName(card.branch)}
        </span>
      )}
      {card.backendName && (
        <span>
          <Icon name="server" /> {card.backendName}
        </span>
      )}
      {card.labels.map((label) => (
        <span key={label} className="badge">
          {label}
        </span>
      ))}
      {race && (
        <LinkButton onClick={() => navigate({ tab: 'board', subject: `race:${race}` })}>
          {l10n.t('Compare race')}
        </LinkButton>
      )}
    </div>
  );
}
