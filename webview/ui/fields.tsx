import { useId, type ComponentProps, type ReactNode } from 'react';

interface FieldProps<T> {
  label: string;
  hint?: ReactNode;
  value: T;
  onChange: (value: T) => void;
}

type Native<Tag extends 'input' | 'textarea' | 'select'> = Omit<ComponentProps<Tag>, 'value' | 'onChange'>;

interface Labelled {
  label: string;
  hint?: ReactNode;
  children: (ids: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

function Field({ label, hint, children }: Labelled) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hintId })}
      {hint && <small id={hintId}>{hint}</small>}
    </div>
  );
}

export function TextField({ label, hint, onChange, ...props }: FieldProps<string> & Native<'input'>) {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <input spellCheck={false} {...ids} {...props} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}

export function TextArea({ label, hint, onChange, ...props }: FieldProps<string> & Native<'textarea'>) {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <textarea rows={4} {...ids} {...props} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}

export function Select<T extends string>(
  props: FieldProps<T> & Native<'select'> & { options: readonly { value: T; label: string }[] },
) {
  const { label, hint, onChange, options, ...native } = props;
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <select {...ids} {...native} onChange={(event) => onChange(event.target.value as T)}>
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({
  label,
  value,
  onChange,
  disabled,
}: Omit<FieldProps<boolean>, 'hint'> & { disabled?: boolean }) {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={value} disabled={disabled} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}
