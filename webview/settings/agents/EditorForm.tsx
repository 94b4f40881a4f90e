import './forms.css';
import * as l10n from '@vscode/l10n';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Button, Progress } from '../../ui/controls';
import { ProblemNotice } from '../../ui/feedback';
import { useAction } from '../../ui/requests';

interface Props {
  title?: string;
  children: ReactNode;
  /** Runs before `save`, unless the user chooses to go without. */
  test?: () => Promise<unknown>;
  save: (outcomeOfTest?: unknown) => Promise<unknown>;
  cancel?: () => void;
}

/** A form that stays, with all that was typed, until it has been saved. */
export function EditorForm({ title, children, test, save, cancel }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const action = useAction();
  useEffect(() => {
    if (title) form.current?.querySelector<HTMLElement>('input, select, textarea')?.focus();
  }, [title]);

  const submit = (check?: Props['test']) => {
    if (action.busy) return;
    // The browser cannot point at a wrong field in a closed section.
    for (const section of form.current!.querySelectorAll('details:has(:invalid)')) section.setAttribute('open', '');
    if (!form.current!.reportValidity()) return;
    void action.run(async () => save(await check?.()));
  };
  const onKeyDown = ({ key, target, nativeEvent }: KeyboardEvent) => {
    // In a field with suggestions, Enter picks one.
    if (
      key === 'Enter' &&
      !nativeEvent.isComposing &&
      target instanceof HTMLInputElement &&
      !target.list &&
      target.type !== 'search'
    )
      submit(test);
  };

  return (
    <form
      ref={form}
      className="form editor-form"
      aria-label={title}
      onKeyDown={onKeyDown}
      onSubmit={(event) => event.preventDefault()}
    >
      {title && <h2>{title}</h2>}
      {children}
      <footer>
        <ProblemNotice problem={action.problem} />
        <div className="actions">
          <Button primary onClick={() => submit(test)}>
            {test ? l10n.t('Test and save') : l10n.t('Save')}
          </Button>
          {test && <Button onClick={() => submit()}>{l10n.t('Save without testing')}</Button>}
          {cancel && <Button onClick={cancel}>{l10n.t('Cancel')}</Button>}
          {action.busy && <Progress>{test ? l10n.t('Testing…') : l10n.t('Saving…')}</Progress>}
        </div>
      </footer>
    </form>
  );
}

/** Its content is made when it is first opened, so that a server is asked only for what the user looks at. */
export function Fold({ title, children }: { title: string; children: ReactNode }) {
  const [wasOpened, setWasOpened] = useState(false);
  return (
    <details onToggle={() => setWasOpened(true)}>
      <summary>{title}</summary>
      <div className="form">{wasOpened && children}</div>
    </details>
  );
}
