import * as l10n from '@vscode/l10n';
import { useEffect, useRef, useState, type KeyboardEvent } from 'react';
import type { ContextKind, Scope } from '../../../extension/protocol/chat';
import { attempt, chat, host, useChat } from '../state/chat';
import { useStore } from '../state/store';
import type { UnsentStore } from '../state/unsent';
import { checkRoom } from './attachments';
import { isSendKey } from './keys';
import { useOptions } from './Options';
import type { SlashCommand } from './slash';
import { triggerAt, useSuggestions } from './suggestions';

export interface FieldProps {
  unsent: UnsentStore;
  scope: Scope;
  commands: SlashCommand[];
  placeholder: string;
  locked?: boolean;
}

/** The text box with its menu of mentions and commands. Only this renders again on a key press. */
export function MessageField({
  unsent,
  scope,
  commands,
  placeholder,
  locked,
  submit,
}: FieldProps & { submit: () => void }) {
  const field = useRef<HTMLTextAreaElement>(null);
  const text = useStore(unsent, (state) => state.text);
  /** Set by typing alone: a restored draft or a moved caret opens no menu. */
  const [typed, setTyped] = useState<{ text: string; caret: number }>();
  const warmed = useRef(false);
  const trigger = typed?.text === text ? triggerAt(text, typed.caret) : undefined;

  const intent = useChat((state) => state.intent);
  useEffect(() => {
    if (intent !== chat.state.intent || intent.focus !== 'composer') return;
    chat.set({ intent: {} });
    if (intent.add) unsent.add(intent.add);
    field.current!.focus();
  }, [intent, unsent]);

  const complete = (replacement: string) => {
    field.current!.setRangeText(replacement, trigger!.start, typed!.caret, 'end');
    unsent.change({ text: field.current!.value });
    setTyped(undefined);
  };
  const attach = async (kind: ContextKind) => {
    const attachment = await host.context(scope, kind);
    checkRoom(unsent.state.attachments, [attachment.text!.length]);
    unsent.add({ attachments: [attachment] });
  };
  const { options, pending } = useSuggestions(trigger, {
    scope,
    commands,
    complete,
    attach: (kind) => void attempt(attach(kind)),
  });
  const { list, onKey, steering, active } = useOptions(options, trigger ? text : '', l10n.t('Suggestions'));

  const onKeyDown = (event: KeyboardEvent) => {
    const completes = isSendKey(event) || (event.key === 'Tab' && !event.shiftKey);
    if (event.key === 'Escape') setTyped(undefined);
    else if (completes && (pending || active)) {
      event.preventDefault();
      if (!pending) active!.pick();
    } else if (isSendKey(event)) {
      event.preventDefault();
      submit();
    } else onKey(event);
  };
  return (
    <>
      {list && <div className="menu">{list}</div>}
      <textarea
        ref={field}
        dir="auto"
        aria-label={l10n.t('Message')}
        aria-autocomplete="list"
        placeholder={placeholder}
        readOnly={locked}
        value={text}
        onKeyDown={onKeyDown}
        onChange={({ target: { value, selectionEnd } }) => {
          unsent.change({ text: value });
          setTyped({ text: value, caret: selectionEnd });
          if (!warmed.current) void host.warm.asEvent(scope);
          warmed.current = true;
        }}
        onBlur={() => {
          setTyped(undefined);
          unsent.save();
        }}
        {...steering}
      />
    </>
  );
}
