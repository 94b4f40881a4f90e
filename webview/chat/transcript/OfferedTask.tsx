import * as l10n from '@vscode/l10n';
import { Button, Progress } from '../../ui/controls';
import { ProblemNotice } from '../../ui/feedback';
import { useAction } from '../../ui/requests';
import { Exact } from '../../ui/text/Exact';
import { host, useConversation } from '../state/chat';

export function OfferedTask({ task }: { task: string }) {
  const conversation = useConversation();
  const { busy, problem, run } = useAction();
  const start = () => void run(async () => host.open(await host.startChild(conversation, task)));
  return (
    <div className="offered">
      <span className="muted">{l10n.t('The agent suggests a separate task:')}</span>
      <p>
        <Exact text={task} />
      </p>
      <ProblemNotice problem={problem} />
      {busy ? (
        <Progress>{l10n.t('Starting…')}</Progress>
      ) : (
        <Button onClick={start}>{l10n.t('Start a child conversation')}</Button>
      )}
    </div>
  );
}
