import * as l10n from '@vscode/l10n';
import { memo, type ReactElement } from 'react';
import type { AgentRow, GoalRow, NoticeRow, Row, TasksRow } from '../../../extension/protocol/rows';
import { Icon, LinkButton } from '../../ui/controls';
import { frame } from '../../ui/host';
import { CopyButton } from '../../ui/text/CopyButton';
import { useConversation } from '../state/chat';
import { formatNumber } from '../words';
import { Fallback } from './Fallback';
import { Fold } from './Fold';
import { OfferedTask } from './OfferedTask';
import { Reply, Thought } from './Reply';
import { ToolCall } from './ToolCall';
import { TurnEnd } from './TurnEnd';
import { UserMessage } from './UserMessage';

const percent = (score: number) => formatNumber(score, { style: 'percent' });

interface Props {
  row: Row;
  /** It is the target of a search, and unfolds. */
  revealed: boolean;
  /** It is a thought that is still arriving. */
  thinking?: boolean;
}

export const RowView = memo(function RowView(props: Props) {
  return (
    <Fallback row={props.row}>
      <ByKind {...props} />
    </Fallback>
  );
});

function ByKind({ row, revealed, thinking }: Props): ReactElement {
  switch (row.kind) {
    case 'user':
      return <UserMessage row={row} revealed={revealed} />;
    case 'agent':
      return <AgentMessage {...row} />;
    case 'thought':
      return <Thought id={row.id} text={row.text} live={thinking} revealed={revealed} />;
    case 'tool':
      if (row.offers && row.state === 'done') return <OfferedTask task={row.offers} />;
      return <ToolCall row={row} revealed={revealed} />;
    case 'tasks':
      return <Tasks {...row} />;
    case 'goal':
      return <Goal {...row} />;
    case 'notice':
      return <NoticeLine {...row} />;
    case 'turnEnd':
      return <TurnEnd turn={row.turn} />;
  }
}

function AgentMessage({ id, text, critic }: AgentRow) {
  return (
    <>
      <Reply id={id} text={text} />
      {critic && (
        <small className="muted">
          {l10n.t('Critic: {0}.', percent(critic.score))} {critic.message}
        </small>
      )}
      <div className="row-tools">
        <CopyButton text={text} label={l10n.t('Copy')} />
      </div>
    </>
  );
}

const TASK_ICONS = { todo: 'circle-large-outline', doing: 'record', done: 'pass-filled' };

function Tasks({ id, tasks }: TasksRow) {
  const states = { todo: l10n.t('To do:'), doing: l10n.t('In progress:'), done: l10n.t('Done:') };
  const done = tasks.filter(({ state }) => state === 'done').length;
  return (
    <Fold id={id} icon="tasklist" label={l10n.t('Tasks: {0} of {1} done', done, tasks.length)} startOpen>
      <ul className="tasks">
        {tasks.map(({ title, state, notes }, index) => (
          <li key={index} className={state} title={notes}>
            <Icon name={TASK_ICONS[state]} />
            <span className="offscreen">{states[state]}</span>
            {title}
          </li>
        ))}
      </ul>
    </Fold>
  );
}

function Goal({ objective, state, round, rounds, score, missing }: GoalRow) {
  const facts = [
    state,
    l10n.t('round {0} of {1}', round, rounds),
    score !== undefined && l10n.t('score {0}', percent(score)),
  ];
  return (
    <div className="notice">
      <Icon name="target" />
      <div>
        <strong>{objective}</strong>
        <div className="muted">{facts.filter(Boolean).join(' · ')}</div>
        {missing && l10n.t('Missing: {0}', missing)}
      </div>
    </div>
  );
}

/** It has no alert role, which would be read out again whenever the row scrolls into view. */
function NoticeLine({ id, level, text, detail, fix }: NoticeRow) {
  const conversation = useConversation();
  // A row does not know its conversation, which a fix is given: set-up takes it second, and resumes it.
  const args = fix?.command === 'agentCanvas.setUp' ? [null, conversation] : [conversation];
  return (
    <div className={`notice ${level}`}>
      <Icon name={level} />
      <div>
        {text} {fix && <LinkButton onClick={() => void frame.runFix({ args, ...fix })}>{fix.label}</LinkButton>}
        {detail && (
          <Fold id={id} icon="output" label={l10n.t('Details')}>
            <pre className="output" tabIndex={0}>
              {detail}
            </pre>
          </Fold>
        )}
      </div>
    </div>
  );
}
