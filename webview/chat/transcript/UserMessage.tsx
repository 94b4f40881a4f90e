import * as l10n from '@vscode/l10n';
import type { KeyboardEvent } from 'react';
import type { UserRow } from '../../../extension/protocol/rows';
import { Button, Icon, IconButton, LinkButton } from '../../ui/controls';
import { CopyButton } from '../../ui/text/CopyButton';
import { isSendKey } from '../composer/keys';
import { chat, host, useChat, useConversation, useToggle } from '../state/chat';
import { UnsentStore } from '../state/unsent';
import { Picture } from './Picture';

const LONG_CHARACTERS = 1200;

export function UserMessage({ row, revealed }: { row: UserRow; revealed: boolean }) {
  const conversation = useConversation();
  const rewritten = useChat(({ editing }) => (editing?.row === row.id ? editing.text : undefined));
  const [whole, toggle] = useToggle(row.id, revealed);
  if (rewritten !== undefined) return <Rewrite row={row} text={rewritten} />;
  const long = row.text.length > LONG_CHARACTERS;
  return (
    <div className="bubble">
      <span className="offscreen">{l10n.t('You said:')}</span>
      <div className="plain-text" dir="auto">
        {long && !whole ? `${row.text.slice(0, LONG_CHARACTERS / 2)}…` : row.text}
      </div>
      {long && (
        <LinkButton aria-expanded={whole} onClick={toggle}>
          {whole ? l10n.t('Show less') : l10n.t('Show more')}
        </LinkButton>
      )}
      {row.images?.map((image, index) => (
        <Picture key={index} source={image} label={l10n.t('Attached image')} />
      ))}
      <Tags icon="attach" names={row.attachments} />
      <Tags icon="book" names={row.skills} />
      <div className="row-tools">
        {row.turn > 0 && (
          <>
            {' '}
            <IconButton icon="edit" label={l10n.t('Edit and run again')} onClick={() => rewrite(row, row.text)} />
            <IconButton
              icon="repo-forked"
              label={l10n.t('Branch from before this message')}
              onClick={() => void host.run('branch', conversation, row.turn)}
            />
          </>
        )}{' '}
        <CopyButton text={row.text} label={l10n.t('Copy')} />
      </div>
    </div>
  );
}

function Tags({ icon, names }: { icon: string; names?: string[] }) {
  return names?.map((name, index) => (
    <span key={index} className="tag">
      <Icon name={icon} />
      <span className="truncate">{name}</span>
    </span>
  ));
}

const rewrite = (row: UserRow, text: string) => chat.set({ editing: { row: row.id, text } });
const endRewrite = () => chat.set({ editing: undefined, intent: { focus: 'composer' } });

function Rewrite({ row, text }: { row: UserRow; text: string }) {
  const conversation = useConversation();
  const runAgain = () => {
    if (!text.trim()) return;
    const message = { text, attachments: row.images?.map((image) => ({ name: l10n.t('Attached image'), image })) };
    endRewrite();
    void UnsentStore.of(conversation).send(message, async () => {
      await host.rewind(conversation, row.turn);
      await host.send(conversation, message);
    });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Escape') endRewrite();
    if (!isSendKey(event)) return;
    event.preventDefault();
    runAgain();
  };
  return (
    <div className="rewrite">
      <textarea
        autoFocus
        aria-label={l10n.t('Edit the message')}
        value={text}
        onChange={(event) => rewrite(row, event.target.value)}
        onKeyDown={onKeyDown}
      />
      <small className="muted">
        {l10n.t('The files and the chat go back to just before this message.')}{' '}
        {Boolean(row.attachments?.length) && l10n.t('Only its images are attached again.')}
      </small>
      <div className="actions">
        <Button primary disabled={!text.trim()} onClick={runAgain}>
          {l10n.t('Rewind and run')}
        </Button>
        <Button onClick={endRewrite}>{l10n.t('Cancel')}</Button>
      </div>
    </div>
  );
}
