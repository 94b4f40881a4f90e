import * as l10n from '@vscode/l10n';
import { useRef, useState } from 'react';
import { Icon, Progress } from '../../ui/controls';
import { ProblemNotice } from '../../ui/feedback';
import { useLoad } from '../../ui/requests';
import { chat, useChat } from '../state/chat';
import { matching, useOptions, type Option } from './Options';

const MOST_OPTIONS = 200;

interface MenuProps {
  /** What is being chosen. */
  name: string;
  /** Called when the menu opens. */
  options: () => Option[] | Promise<Option[]>;
  /** Takes a typed value that is none of the options. */
  custom?: (value: string) => unknown;
}

export const openChip = (name: string | undefined) => chat.set({ openChip: name });

export function Chip({ icon, label, ...menu }: MenuProps & { icon?: string; label: string }) {
  const open = useChat((state) => state.openChip === menu.name);
  const button = useRef<HTMLButtonElement>(null);
  return (
    <div
      className="chip"
      onBlur={(event) => open && !event.currentTarget.contains(event.relatedTarget) && openChip(undefined)}
    >
      <button
        ref={button}
        aria-label={`${menu.name}: ${label}`}
        title={`${menu.name}: ${label}`}
        aria-haspopup="listbox"
        aria-expanded={open}
        onClick={() => openChip(open ? undefined : menu.name)}
      >
        {icon && <Icon name={icon} />}
        <span className="truncate">{label}</span>
      </button>
      {open && <Menu {...menu} cancel={() => (button.current!.focus(), openChip(undefined))} />}
    </div>
  );
}

function Menu({ name, options, custom, cancel }: MenuProps & { cancel: () => void }) {
  const [query, setQuery] = useState('');
  const { value, problem, reload } = useLoad(async () => options());
  const typed = query.trim();
  const found = matching(value ?? [], typed).slice(0, MOST_OPTIONS);
  if (custom && typed && !found.some(({ label }) => label === typed))
    found.push({ label: l10n.t('Use “{0}”', typed), pick: () => custom(typed) });
  const closing = found.map((option) => ({
    ...option,
    pick: () => {
      chat.set({ openChip: undefined, intent: { focus: 'composer' } });
      option.pick();
    },
  }));
  const { list, onKey, steering } = useOptions(closing, typed, name);
  return (
    <div
      className="menu choices"
      tabIndex={-1}
      onKeyDown={(event) => (event.key === 'Escape' ? cancel() : onKey(event))}
    >
      {!value && !problem && <Progress>{l10n.t('Loading…')}</Progress>}
      <ProblemNotice problem={problem} retry={reload} />
      {list || (value && <p className="muted">{l10n.t('No results')}</p>)}
      <input
        autoFocus
        role="combobox"
        aria-expanded={Boolean(list)}
        aria-label={name}
        placeholder={name}
        spellCheck={false}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        {...steering}
      />
    </div>
  );
}
