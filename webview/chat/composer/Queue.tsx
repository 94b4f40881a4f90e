import * as l10n from '@vscode/l10n';
import { useState, type KeyboardEvent } from 'react';
import type { ChatDetail } from '../../../extension/protocol/chat';
import { Icon, IconButton } from '../../ui/controls';
import { attempt, chat, host, useConversation } from '../state/chat';
import { isSendKey } from './keys';

export function Queue({ queue }: Pick<ChatDetail, 'queue'>) {
  const conversation = useConversation();
  // Kept here, not in its line, since the message may go out while it is being edited.
  const [editing, setEditing] = useState<{ id: string; text: string }>();
  if (!queue.length && !editing) return null;
  const edit = (id: string, text?: string) => attempt(host.editQueued(conversation, id, text));

  const finish = async (edited: { id: string; text: string }) => {
    setEditing(undefined);
    const saved = await edit(edited.id, edited.text);
    chat.set({ intent: { focus: 'composer', add: saved ? undefined : { text: edited.text } } });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Escape') setEditing(undefined);
    if (!isSendKey(event)) return;
    event.preventDefault();
    void finish(editing!);
  };
  const waiting = queue.filter(({ id }) => id !== editing?.id);
  return (
    <ul className="queue" aria-label={l10n.t('Queued messages')}>
      {waiting.map(({ id, text, attachments, error }) => (
        <li key={id}>
          <Icon name={error ? 'warning' : 'watch'} />
          <div>
            <div className="truncate">{[text, ...attachments].join(' · ')}</div>
            {error && <small className="muted">{error}</small>}
          </div>
          {error && <IconButton icon="refresh" label={l10n.t('Send now')} onClick={() => void edit(id, text)} />}
          <IconButton icon="edit" label={l10n.t('Edit')} onClick={() => setEditing({ id, text })} />
          <IconButton icon="close" label={l10n.t('Remove')} onClick={() => void edit(id)} />
        </li>
      ))}
      {editing && (
        <li>
          <textarea
            autoFocus
            aria-label={l10n.t('Edit the queued message')}
            value={editing.text}
            onChange={(event) => setEditing({ ...editing, text: event.target.value })}
            onKeyDown={onKeyDown}
          />
          <IconButton icon="check" label={l10n.t('Save')} onClick={() => void finish(editing)} />
        </li>
      )}
    </ul>
  );
}
