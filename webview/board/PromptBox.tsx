import { useEffect, useRef } from 'react';
import { isEnter } from '../chat/composer/keys';

interface Props {
  label: string;
  value: string;
  /** Takes the focus when it appears. */
  focused?: boolean;
  onChange: (value: string) => void;
  onSend: () => unknown;
}

/** Enter sends, and Shift+Enter breaks the line. */
export function PromptBox({ label, value, focused, onChange, onSend }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (focused) box.current?.focus();
  }, [focused]);
  return (
    <textarea
      ref={box}
      className="prompt"
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (!isEnter(event) || event.shiftKey) return;
        event.preventDefault();
        if (value.trim()) onSend();
      }}
    />
  );
}
