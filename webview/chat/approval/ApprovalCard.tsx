import './approval.css';
import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { ShownAction, ShownRequest } from '../../../extension/protocol/chat';
import type { Answer } from '../../../extension/protocol/conversation';
import { useArmed } from '../../ui/armed';
import { Button, Icon, LinkButton } from '../../ui/controls';
import { ProblemNotice } from '../../ui/feedback';
import { useAction } from '../../ui/requests';
import { Diff, LineCounts } from '../../ui/text/Diff';
import { Exact } from '../../ui/text/Exact';
import { isEnter } from '../composer/keys';
import { chat, host, useChat, useConversation } from '../state/chat';
import { QuestionField, type Replies } from './QuestionField';

/** Mount one for each request. It never takes the focus, so no key that was meant for the composer reaches it. */
export function ApprovalCard({ request }: { request: ShownRequest }) {
  const conversation = useConversation();
  const agent = useChat((state) => state.known.detail!.summary.agent);
  const { actions, questions = [], allowKind } = request;
  const armed = useArmed(request.id);
  const [reason, setReason] = useState('');
  const [replies, setReplies] = useState<Replies>({});
  const { busy, problem, run } = useAction();

  const disabled = !armed || busy;
  const answer = (given: Answer) => {
    if (disabled) return;
    chat.set({ intent: { focus: 'composer' } });
    void run(() => host.answer(conversation, request.id, given));
  };
  const deny = () => answer({ allow: false, reason: reason.trim() || undefined });
  const asks = questions.length > 0;
  const risky = actions.some(({ highRisk }) => highRisk);
  return (
    <section className="approval" aria-label={asks ? l10n.t('Question') : l10n.t('Approval')}>
      <h2>
        <Icon name={asks ? 'question' : risky ? 'warning' : 'shield'} />
        <span>{heading(agent, request)}</span>
        {risky && <span className="badge">{l10n.t('High risk')}</span>}
      </h2>
      <div className="asked" tabIndex={0}>
        {actions.map((action, index) => (
          <Action key={index} action={action} openDiff={() => void host.run('openProposedEdit', conversation, index)} />
        ))}
        {!actions.length && !asks && <Exact text={request.title} />}
        {questions.map((question) => (
          <QuestionField
            key={question.id}
            question={question}
            reply={replies[question.id]}
            onChange={(reply) => setReplies({ ...replies, [question.id]: reply })}
          />
        ))}
      </div>
      <ProblemNotice problem={problem} />
      {!asks && (
        <input
          aria-label={l10n.t('Reason for denying')}
          placeholder={l10n.t('Reason for denying (optional)')}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
          onKeyDown={(event) => isEnter(event) && reason.trim() && deny()}
        />
      )}
      <div className="actions">
        <Button primary disabled={disabled} onClick={() => answer(asks ? { allow: true, replies } : { allow: true })}>
          {asks ? l10n.t('Answer') : l10n.t('Allow')}
        </Button>
        {allowKind && (
          <Button
            disabled={disabled}
            title={l10n.t('Allow for the rest of this conversation: {0}', allowKind)}
            onClick={() => answer({ allow: true, always: true })}
          >
            {l10n.t('Allow this kind')}
          </Button>
        )}
        <Button disabled={disabled} onClick={deny}>
          {asks ? l10n.t('Skip') : l10n.t('Deny')}
        </Button>
      </div>
      {allowKind && (
        <small className="muted">
          <Exact text={l10n.t('This kind: {0}', allowKind)} />
        </small>
      )}
    </section>
  );
}

function heading(agent: string, { actions, questions }: ShownRequest): string {
  if (questions?.length) return l10n.t('{0} has a question', agent);
  if (actions.length > 1) return l10n.t('Allow all {0} actions?', actions.length);
  if (actions[0]?.kind === 'command') return l10n.t('Run this command?');
  return actions[0]?.kind === 'edit' ? l10n.t('Make this edit?') : l10n.t('Allow this action?');
}

/** Past this, part of a command may lie below the fold of the card. */
const GLANCE = { lines: 4, characters: 160 };

function Action({ action: { kind, edit, detail, summary }, openDiff }: { action: ShownAction; openDiff: () => void }) {
  const lines = detail.split('\n').length;
  return (
    <div className="action">
      {kind === 'delegation' && (
        <strong>{l10n.t('The sub-agent will run commands and edit files without asking.')}</strong>
      )}
      {edit ? (
        <>
          <div className="edited">
            <Exact text={edit.path} /> <LineCounts {...edit.diff} />{' '}
            <LinkButton onClick={openDiff}>{l10n.t('Open diff')}</LinkButton>
          </div>
          {edit.diff.patch.endsWith('\n…') && (
            <small>{l10n.t('Only the start is shown here. Open the diff to see it all.')}</small>
          )}
          <Diff patch={edit.diff.patch} />
        </>
      ) : (
        <>
          {(lines > GLANCE.lines || detail.length > GLANCE.characters) && (
            <small>{l10n.t('Read it to the end. Lines: {0}, characters: {1}.', lines, detail.length)}</small>
          )}
          <pre className="command">
            <Exact text={detail} />
          </pre>
        </>
      )}
      {summary && (
        <small className="muted truncate" title={summary}>
          {l10n.t('The agent says: {0}', summary)}
        </small>
      )}
    </div>
  );
}
