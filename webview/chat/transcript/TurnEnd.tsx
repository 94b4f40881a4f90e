import * as l10n from '@vscode/l10n';
import type { DiffStat } from '../../../extension/protocol/conversation';
import { LinkButton } from '../../ui/controls';
import { useLoad } from '../../ui/requests';
import { LineCounts } from '../../ui/text/Diff';
import { host, useConversation } from '../state/chat';

export function Stat(stat: DiffStat) {
  return (
    <>
      {stat.files === 1 ? l10n.t('1 file') : l10n.t('{0} files', stat.files)} <LineCounts {...stat} />
    </>
  );
}

export function TurnEnd({ turn }: { turn: number }) {
  const conversation = useConversation();
  const { value: stat } = useLoad(() => host.turnStat(conversation, turn), String(turn));
  const changed = stat !== undefined && stat.files > 0;
  return (
    <div className={changed ? 'turn-end' : 'turn-end unchanged'}>
      {changed && (
        <>
          <span>
            <Stat {...stat} />
          </span>
          ·<LinkButton onClick={() => void host.run('review', conversation, { turn })}>{l10n.t('Review')}</LinkButton>·
        </>
      )}
      <LinkButton
        title={l10n.t('Go back to just before this turn')}
        onClick={() => void host.run('rewind', conversation, turn)}
      >
        {l10n.t('Rewind')}
      </LinkButton>
    </div>
  );
}
