import * as l10n from '@vscode/l10n';
import type { DiffStat } from '../../../extension/protocol/conversation';
import { IconButton, LinkButton } from '../../ui/controls';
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
  const rewind = () => void host.run('rewind', conversation, turn);
  const hint = l10n.t('Rewind to just before this turn');
  return (
    <div className="turn-end">
      {stat?.files ? (
        <>
          <span>
            <Stat {...stat} />
          </span>
          ·<LinkButton onClick={() => void host.run('review', conversation, { turn })}>{l10n.t('Review')}</LinkButton>·
          <LinkButton title={hint} onClick={rewind}>
            {l10n.t('Rewind')}
          </LinkButton>
        </>
      ) : (
        <IconButton icon="discard" label={hint} onClick={rewind} />
      )}
    </div>
  );
}
