import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { SchemaField } from '../../../extension/protocol/agent-settings';
import type { Options } from '../../../extension/protocol/agents';
import { Select, TextArea, TextField } from '../../ui/fields';

interface Props {
  fields: SchemaField[];
  value: Options;
  onChange: (value: Options) => void;
}

/** A control for each field of the server's schema that is no key. One that is left empty takes the server's default. */
export function SchemaFields({ fields, value, onChange }: Props) {
  const isOn = (key: string) => value[key] ?? fields.find((field) => field.key === key)?.default;
  const set = (key: string, next: unknown) => {
    const { [key]: _, ...others } = value;
    onChange(next === undefined ? others : { ...others, [key]: next });
  };
  return fields
    .filter(({ secret, depends_on: needs }) => !secret && needs.every(isOn))
    .map((field) => (
      <Control key={field.key} field={field} value={value[field.key]} onChange={(next) => set(field.key, next)} />
    ));
}

function Control({
  field,
  value,
  onChange,
}: {
  field: SchemaField;
  value: unknown;
  onChange: (value: unknown) => void;
}) {
  const [typed, setTyped] = useState(toText(value));
  const common = { label: field.label, hint: field.description?.replaceAll('`', '') };
  const switches = [
    { value: true, label: l10n.t('On') },
    { value: false, label: l10n.t('Off') },
  ];
  const choices: { value: unknown; label: string }[] = field.value_type === 'boolean' ? switches : field.choices;

  if (choices.length) {
    const usual = choices.find((choice) => choice.value === field.default)?.label;
    const options = [
      { value: '', label: usual ? l10n.t('Default ({0})', usual) : l10n.t('Default') },
      ...choices.map((choice) => ({ value: toText(choice.value), label: choice.label })),
    ];
    const pick = (text: string) => onChange(choices.find((choice) => toText(choice.value) === text)?.value);
    return <Select {...common} options={options} value={toText(value)} onChange={pick} />;
  }

  const { problem } = parse(field, typed);
  const props = {
    ...common,
    value: typed,
    placeholder: toText(field.default),
    ref: (element: HTMLInputElement | HTMLTextAreaElement | null) => element?.setCustomValidity(problem ?? ''),
    onChange: (text: string) => {
      setTyped(text);
      onChange(parse(field, text).value);
    },
  };
  return isJson(field) ? <TextArea {...props} rows={2} spellCheck={false} /> : <TextField {...props} />;
}

const isJson = ({ value_type: type }: SchemaField) => type === 'object' || type === 'array';

function toText(value: unknown): string {
  return value === undefined || value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value);
}

function parse(field: SchemaField, typed: string): { value?: unknown; problem?: string } {
  const text = typed.trim();
  if (!text) return {};
  if (isJson(field)) {
    try {
      return { value: JSON.parse(text) };
    } catch {
      return { problem: l10n.t('Enter JSON, with names and texts in double quotes.') };
    }
  }
  if (field.value_type === 'integer') {
    return /^-?\d+$/.test(text)
      ? { value: Number(text) }
      : { problem: l10n.t('Enter a whole number, in digits only.') };
  }
  if (field.value_type !== 'number') return { value: text };
  const value = Number(text.replace(/^0,/, '0.'));
  return Number.isFinite(value) ? { value } : { problem: l10n.t('Enter a number, such as 0.5.') };
}
