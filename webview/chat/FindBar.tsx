import * as l10n from '@vscode/l10n';
import { useEffect, useRef, useState, type KeyboardEvent } from 'react';
import { IconButton } from '../ui/controls';
import { useLoad } from '../ui/requests';
import { isEnter } from './composer/keys';
import { chat, host, useChat, useConversation } from './state/chat';

const close = () => chat.set({ finding: false, reveal: undefined, intent: { focus: 'composer' } });

/** The host does the finding, since most rows are not in the page. It starts from the newest. */
export function FindBar() {
  const conversation = useConversation();
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState('');
  const [stepsBack, setStepsBack] = useState(0);
  const text = query.trim();
  const { value: found, problem } = useLoad(async () => (text ? host.find(conversation, text) : []), text);
  const count = found?.length ?? 0;
  const index = count - 1 - stepsBack;
  const position = found?.[index];

  useEffect(() => chat.set({ reveal: position === undefined ? undefined : { position, text } }), [position, text]);

  const wantsFocus = useChat((state) => state.intent.focus === 'find');
  useEffect(() => {
    if (!wantsFocus) return;
    input.current!.focus();
    input.current!.select();
    chat.set({ intent: {} });
  }, [wantsFocus]);

  const step = (back: number) => count && setStepsBack((stepsBack + back + count) % count);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Escape') close();
    else if (isEnter(event)) step(event.shiftKey ? -1 : 1);
  };
  const result = count ? l10n.t('{0} of {1}', index + 1, count) : l10n.t('No results');
  return (
    <search className="find-bar">
      <input
        ref={input}
        aria-label={l10n.t('Find in this conversation')}
        placeholder={l10n.t('Find')}
        value={query}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setQuery(event.target.value);
          setStepsBack(0);
        }}
      />
      <output className="muted">{problem?.message ?? (text && found && result)}</output>
      <IconButton icon="arrow-up" label={l10n.t('Earlier match')} disabled={!count} onClick={() => step(1)} />
      <IconButton icon="arrow-down" label={l10n.t('Later match')} disabled={!count} onClick={() => step(-1)} />
      <IconButton icon="close" label={l10n.t('Close')} onClick={close} />
    </search>
  );
}
