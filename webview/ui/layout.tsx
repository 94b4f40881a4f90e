import { useDeferredValue, type KeyboardEvent, type ReactNode } from 'react';

const FIRST_SCREEN_ITEMS = 12;

export function Section({
  title,
  hint,
  actions,
  children,
}: {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="section">
      <header className="spread">
        <h2>{title}</h2>
        <div className="actions">{actions}</div>
      </header>
      {hint && <p className="muted">{hint}</p>}
      {children}
    </section>
  );
}

/** A list that may be long. Its first screen is painted before the rest is made. */
export function Items({ children }: { children: ReactNode[] }) {
  const count = useDeferredValue(Infinity, FIRST_SCREEN_ITEMS);
  return <ul className="items">{children.slice(0, count)}</ul>;
}

/** A line of `Items`. */
export function Item({
  title,
  detail,
  actions,
  children,
}: {
  title: ReactNode;
  detail?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <li>
      <div className="spread">
        <div className="item-text">
          <strong>{title}</strong>
          {detail && <div className="muted">{detail}</div>}
        </div>
        <div className="actions">{actions}</div>
      </div>
      {children}
    </li>
  );
}

interface TabsProps<T> {
  label: string;
  tabs: readonly { id: T; label: string }[];
  selected: T;
  onSelect: (id: T) => void;
  vertical?: boolean;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function Tabs<T extends string>({ label, tabs, selected, onSelect, vertical }: TabsProps<T>) {
  const step = (event: KeyboardEvent<HTMLElement>, from: number) => {
    const by = STEPS[event.key];
    if (!by) return;
    const to = (from + by + tabs.length) % tabs.length;
    onSelect(tabs[to]!.id);
    (event.currentTarget.parentElement!.children[to] as HTMLElement).focus();
    event.preventDefault();
  };
  return (
    <div role="tablist" className="tabs" aria-label={label} aria-orientation={vertical ? 'vertical' : 'horizontal'}>
      {tabs.map(({ id, label }, index) => (
        <button
          key={id}
          role="tab"
          aria-selected={id === selected}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
          onKeyDown={(event) => step(event, index)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
