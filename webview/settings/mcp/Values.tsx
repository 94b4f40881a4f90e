import * as l10n from '@vscode/l10n';
import { Fragment } from 'react';
import type { McpValue } from '../../../extension/protocol/mcp';
import { IconButton, LinkButton } from '../../ui/controls';

/** Environment variables or headers. A stored value is never shown, and stays unless a new one is typed. */
export function Values({
  label,
  values,
  onChange,
}: {
  label: string;
  values: McpValue[];
  onChange: (values: McpValue[]) => void;
}) {
  const change = (index: number, fields: Partial<McpValue>) =>
    onChange(values.with(index, { ...values[index]!, ...fields }));
  return (
    <fieldset className="field values">
      <legend>{label}</legend>
      {values.map(({ name, value = '', stored, hint }, index) => (
        <Fragment key={index}>
          <div className="value-row">
            <input
              aria-label={l10n.t('Name {0}', index + 1)}
              placeholder={l10n.t('Name')}
              spellCheck={false}
              value={name}
              onChange={(event) => change(index, { name: event.target.value })}
            />
            <input
              type="password"
              aria-label={l10n.t('Value of {0}', name)}
              placeholder={stored ? l10n.t('Unchanged') : l10n.t('Value')}
              value={value}
              onChange={(event) => change(index, { value: event.target.value })}
            />
            <IconButton
              icon="close"
              label={l10n.t('Remove {0}', name)}
              onClick={() => onChange(values.toSpliced(index, 1))}
            />
          </div>
          {hint && <small>{hint}</small>}
        </Fragment>
      ))}
      <LinkButton onClick={() => onChange([...values, { name: '' }])}>{l10n.t('Add one')}</LinkButton>
    </fieldset>
  );
}
