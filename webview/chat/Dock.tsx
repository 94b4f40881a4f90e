import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { ChatDetail } from '../../extension/protocol/chat';
import { Button, Icon, LinkButton } from '../ui/controls';
import { useAction } from '../ui/requests';
import { ApprovalCard } from './approval/ApprovalCard';
import { Queue } from './composer/Queue';
import { attempt, host, useChat } from './state/chat';
import { Stat } from './transcript/TurnEnd';

/** What is pinned between the transcript and the composer. */
export function Dock() {
  const detail = useChat((state) => state.known.detail);
  if (!detail) return null;
  const { request, queue, summary } = detail;
  const resting = summary.status === 'idle' || summary.status === 'failed';
  return (
    <div className="dock">
      {resting && <NextSteps {...detail} />}
      <Queue queue={queue} />
      {request && <ApprovalCard key={request.id} request={request} />}
    </div>
  );
}

function Offer({ icon, text, children }: { icon: string; text: ReactNode; children: ReactNode }) {
  return (
    <div className="offer">
      <Icon name={icon} />
      <span>{text}</span>
      {children}
    </div>
  );
}

export const build = async (conversation: string) => host.open(await host.build(conversation));

function NextSteps({ summary, canResume, canUndoRewind }: ChatDetail) {
  const { id, changes, unlanded } = summary;
  const pending = changes?.files ? changes : undefined;
  const { busy, run } = useAction();
  const once = (call: () => Promise<unknown>) => () => busy || void run(() => attempt(call()));
  return (
    <>
      {canUndoRewind && (
        <Offer icon="history" text={l10n.t('Rewound')}>
          <LinkButton onClick={once(() => host.run('undoRewind', id))}>{l10n.t('Undo rewind')}</LinkButton>
        </Offer>
      )}
      {canResume && (
        <Offer icon="debug-pause" text={l10n.t('The turn did not finish')}>
          <LinkButton onClick={once(() => host.resume(id))}>{l10n.t('Resume')}</LinkButton>
        </Offer>
      )}
      {summary.plan ? (
        <Offer icon="checklist" text={l10n.t('Plan')}>
          {summary.agentKind === 'openhands' && (
            <LinkButton onClick={() => void attempt(host.openPlan(id))}>{l10n.t('Edit the plan')}</LinkButton>
          )}
          <Button primary disabled={busy} onClick={once(() => build(id))}>
            {l10n.t('Build')}
          </Button>
        </Offer>
      ) : (
        (pending || unlanded) && (
          <Offer icon="diff-multiple" text={pending ? <Stat {...pending} /> : l10n.t('Kept, not landed')}>
            {pending && <LinkButton onClick={() => void host.run('review', id)}>{l10n.t('Review all')}</LinkButton>}
            {unlanded && <LinkButton onClick={once(() => host.run('land', id))}>{l10n.t('Land')}</LinkButton>}
          </Offer>
        )
      )}
    </>
  );
}
