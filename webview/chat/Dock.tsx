import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { ChatDetail } from '../../extension/protocol/chat';
import type { Summary } from '../../extension/protocol/conversation';
import { isActive } from '../../extension/protocol/stages';
import { Button, Icon, LinkButton } from '../ui/controls';
import { useAction } from '../ui/requests';
import { ApprovalCard } from './approval/ApprovalCard';
import { Changes } from './Changes';
import { Queue } from './composer/Queue';
import { attempt, host, useChat } from './state/chat';

/** What is pinned between the transcript and the composer. */
export function Dock() {
  const detail = useChat((state) => state.known.detail);
  if (!detail) return null;
  const { request, queue, summary } = detail;
  return (
    <div className="dock">
      {!isActive(summary.status) && <NextSteps {...detail} />}
      {!summary.plan && <Work {...summary} />}
      <Queue queue={queue} />
      {request && <ApprovalCard key={request.id} request={request} />}
    </div>
  );
}

function Offer({ icon, text, children }: { icon: string; text: string; children: ReactNode }) {
  return (
    <div className="offer">
      <Icon name={icon} />
      <span>{text}</span>
      {children}
    </div>
  );
}

export const build = async (conversation: string) => host.open(await host.build(conversation));

/** A click that comes while the last is under way does nothing. */
function useOnce() {
  const { busy, run } = useAction();
  return { busy, once: (call: () => Promise<unknown>) => () => busy || void run(() => attempt(call())) };
}

function Work({ id, status, changes, unlanded }: Summary) {
  const { once } = useOnce();
  const land = unlanded && !isActive(status) && (
    <LinkButton onClick={once(() => host.run('land', id))}>{l10n.t('Land')}</LinkButton>
  );
  if (changes?.files) return <Changes stat={changes}>{land}</Changes>;
  return (
    land && (
      <Offer icon="diff-multiple" text={l10n.t('Kept, not landed')}>
        {land}
      </Offer>
    )
  );
}

function NextSteps({ summary, canResume, canUndoRewind }: ChatDetail) {
  const { id } = summary;
  const { busy, once } = useOnce();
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
      {summary.plan && (
        <Offer icon="checklist" text={l10n.t('Plan')}>
          {summary.agentKind === 'openhands' && (
            <LinkButton onClick={() => void attempt(host.openPlan(id))}>{l10n.t('Edit the plan')}</LinkButton>
          )}
          <Button primary disabled={busy} onClick={once(() => build(id))}>
            {l10n.t('Build')}
          </Button>
        </Offer>
      )}
    </>
  );
}
