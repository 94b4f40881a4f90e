import * as l10n from '@vscode/l10n';
import { useId, type ReactNode } from 'react';
import { LinkButton } from '../../ui/controls';
import { Checkbox, TextArea, TextField } from '../../ui/fields';

interface KeyProps {
  label: string;
  hint?: ReactNode;
  isStored: boolean;
  multiline?: boolean;
  /** `null` removes the stored key, and an empty text keeps it. */
  value: string | null | undefined;
  onChange: (value: string | null) => void;
}

/** Takes a key, and never shows one. */
export function KeyField({ label, hint, isStored, multiline, value, onChange }: KeyProps) {
  const isKept = isStored && value !== null;
  const remove = isKept && !value && (
    <LinkButton onClick={() => onChange(null)}>{l10n.t('Remove the saved value')}</LinkButton>
  );
  const props = {
    label,
    onChange,
    value: value ?? '',
    hint: (hint || remove) && (
      <>
        {hint} {remove}
      </>
    ),
    placeholder: isKept ? l10n.t('Saved. Leave empty to keep it.') : isStored ? l10n.t('Removed when you save.') : '',
    autoComplete: 'off',
    spellCheck: false,
  };
  return multiline ? (
    <TextArea {...props} rows={2} className={value ? 'masked' : ''} />
  ) : (
    <TextField {...props} type="password" />
  );
}

interface SuggestedProps {
  label: string;
  hint?: ReactNode;
  placeholder?: string;
  value: string;
  suggestions: readonly string[] | undefined;
  onChange: (value: string) => void;
}

export function SuggestedField({ suggestions = [], ...props }: SuggestedProps) {
  const id = useId();
  return (
    <>
      <TextField {...props} list={id} autoComplete="off" />
      <datalist id={id}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  );
}

interface ChecklistProps {
  names: string[];
  value: string[];
  onChange: (value: string[]) => void;
  describe?: (name: string) => string | undefined;
}

/** A name that is ticked stays on show even if it is not on offer here, so that it is not lost unseen. */
export function Checklist({ names, value, onChange, describe }: ChecklistProps) {
  return [...new Set([...names, ...value])].map((name) => (
    <div key={name}>
      <Checkbox
        label={name}
        value={value.includes(name)}
        onChange={(ticked) => onChange(ticked ? [...value, name] : value.filter((other) => other !== name))}
      />
      {describe?.(name) && <small className="nested muted">{describe(name)}</small>}
    </div>
  ));
}
