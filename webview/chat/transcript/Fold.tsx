import type { ReactNode } from 'react';
import { Icon } from '../../ui/controls';
import { useToggle } from '../state/chat';

interface Props {
  id: string;
  icon: string;
  label: ReactNode;
  /** After the label, and never cut short. */
  note?: ReactNode;
  /** Beside the line, outside its button. */
  action?: ReactNode;
  startOpen?: boolean;
  children?: ReactNode;
}

/** One quiet line that unfolds. */
export function Fold({ id, icon, label, note, action, startOpen, children }: Props) {
  const [open, toggle] = useToggle(id, startOpen);
  return (
    <>
      <div className="fold">
        <button aria-expanded={open} onClick={toggle}>
          <Icon name={icon} spin={icon === 'loading'} />
          <span className="truncate">{label}</span>
          {note}
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        </button>
        {action}
      </div>
      {open && children}
    </>
  );
}
