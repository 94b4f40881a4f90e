import './addons.css';
import * as l10n from '@vscode/l10n';
import { useState, type ReactNode } from 'react';
import { folded } from '../../../extension/protocol/text';
import { Button, Progress } from '../../ui/controls';
import { ProblemNotice } from '../../ui/feedback';
import { TextField } from '../../ui/fields';
import { useAction } from '../../ui/requests';

/** An action on one row of a list: `outcome` shows its progress or its failure, and the list is read again after it. */
export function useRowAction(reload: () => void) {
  const action = useAction();
  const [doing, setDoing] = useState<string>();
  const run = async (work: () => Promise<unknown>, progress?: string) => {
    setDoing(progress);
    const succeeded = await action.run(work);
    reload();
    return succeeded;
  };
  const outcome = action.busy ? doing && <Progress>{doing}</Progress> : <ProblemNotice problem={action.problem} />;
  return { run, outcome, busy: action.busy };
}

export function InstallForm({
  install,
  reload,
}: {
  install: (source: string) => Promise<unknown>;
  reload: () => void;
}) {
  const [source, setSource] = useState('');
  const { run, outcome, busy } = useRowAction(reload);
  const submit = async () => !busy && (await run(() => install(source), l10n.t('Installing…'))) && setSource('');
  return (
    <>
      <div className="install-form">
        <TextField
          label={l10n.t('Install from Git or a folder')}
          placeholder="https://github.com/owner/repo/tree/main/folder"
          value={source}
          onChange={setSource}
          onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && void submit()}
        />
        <Button onClick={submit} disabled={busy}>
          {l10n.t('Install')}
        </Button>
      </div>
      {outcome}
    </>
  );
}

/** A search box, and a test of whether some texts hold all of its words. */
export function useFilter(label: string): [ReactNode, (...texts: string[]) => boolean] {
  const [query, setQuery] = useState('');
  const words = folded(query).split(/\s+/);
  return [
    <input
      key="filter"
      type="search"
      className="filter"
      aria-label={label}
      placeholder={label}
      value={query}
      onChange={(event) => setQuery(event.target.value)}
    />,
    (...texts) => words.every((word) => folded(texts.join(' ')).includes(word)),
  ];
}

export function EnabledBox({
  name,
  value,
  onChange,
}: {
  name: string;
  value: boolean;
  onChange: (value: boolean) => unknown;
}) {
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        aria-label={l10n.t('{0} enabled', name)}
        checked={value}
        onChange={(event) => onChange(event.target.checked)}
      />
      {l10n.t('Enabled')}
    </label>
  );
}

export function Folded({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  return (
    <details className="folded">
      <summary>{summary}</summary>
      <div>{children}</div>
    </details>
  );
}
