import { useId, useState, type KeyboardEvent } from 'react';
import { Icon } from '../../ui/controls';
import { isComposing } from './keys';

export interface Option {
  label: string;
  detail?: string;
  icon?: string;
  checked?: boolean;
  pick: () => unknown;
}

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** A list that is steered from the element with the focus. `query` is what the options answer. */
export function useOptions(options: Option[], query: string, label: string) {
  const id = useId();
  const [moved, setMoved] = useState<{ query: string; to: number }>();
  const usual = query ? 0 : options.findIndex(({ checked }) => checked);
  const active = Math.min(options.length - 1, moved?.query === query ? moved.to : Math.max(0, usual));

  /** Gives whether the list took the key. */
  const onKey = (event: KeyboardEvent): boolean => {
    const step = STEPS[event.key];
    if (active < 0 || isComposing(event) || event.shiftKey || !(step || event.key === 'Enter')) return false;
    event.preventDefault();
    if (step) setMoved({ query, to: (active + step + options.length) % options.length });
    else options[active]!.pick();
    return true;
  };

  const list = options.length > 0 && (
    <div id={id} role="listbox" aria-label={label} tabIndex={0} onMouseDown={(event) => event.preventDefault()}>
      {options.map((option, index) => (
        <div
          key={index}
          id={`${id}-${index}`}
          ref={index === active ? keepInView : undefined}
          role="option"
          aria-selected={index === active}
          aria-current={option.checked}
          onClick={option.pick}
        >
          {option.icon && <Icon name={option.icon} />}
          <span className="truncate label">{option.label}</span>
          {option.detail && (
            <span className="truncate detail" title={option.detail}>
              {option.detail}
            </span>
          )}
          {option.checked && <Icon name="check" />}
        </div>
      ))}
    </div>
  );
  const steering = list ? { 'aria-controls': id, 'aria-activedescendant': `${id}-${active}` } : {};
  return { list, onKey, steering, active: options[active] };
}

function keepInView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export const matching = <T extends { label: string }>(options: T[], query: string): T[] => {
  const wanted = query.toLowerCase();
  const place = ({ label }: T) => label.toLowerCase().indexOf(wanted);
  return options.filter((option) => place(option) >= 0).toSorted((a, b) => place(a) - place(b));
};
