import * as l10n from '@vscode/l10n';
import { useId, useState, type ComponentProps } from 'react';
import { amountOf } from '../../../extension/protocol/amount';
import type { Dashboard } from '../../../extension/protocol/automations';
import { Select, TextField } from '../../ui/fields';

type TextProps = ComponentProps<typeof TextField>;

/** Text that is no number is passed on as 0, which the host refuses, so that a mistyped cap never means "no cap". */
export function NumberField({
  value,
  onChange,
  ...props
}: Omit<TextProps, 'value' | 'onChange'> & { value?: number; onChange: (value?: number) => void }) {
  const [text, setText] = useState(String(value ?? ''));
  const change = (typed: string) => {
    setText(typed);
    onChange(typed.trim() ? amountOf(typed) || 0 : undefined);
  };
  return <TextField inputMode="decimal" {...props} value={text} onChange={change} />;
}

export function SuggestingField({ suggestions, ...props }: TextProps & { suggestions: string[] }) {
  const list = useId();
  return (
    <>
      <TextField {...props} list={list} />
      <datalist id={list}>
        {suggestions.map((suggestion) => (
          <option key={suggestion}>{suggestion}</option>
        ))}
      </datalist>
    </>
  );
}

export function BackendField({
  backends,
  ...state
}: {
  backends: Dashboard['backends'];
  value: string;
  onChange: (backend: string) => void;
}) {
  if (backends.length < 2) return null;
  return (
    <Select
      label={l10n.t('Backend')}
      options={backends.map(({ id, name }) => ({ value: id, label: name }))}
      {...state}
    />
  );
}
