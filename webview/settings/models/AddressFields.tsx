import * as l10n from '@vscode/l10n';
import type { KeyChanges } from '../../../extension/protocol/agents';
import { TextField } from '../../ui/fields';
import { KeyField } from '../agents/fields';

interface Address {
  baseUrl?: string;
  keys?: KeyChanges;
}

interface Props {
  value: Address;
  stored?: string[];
  needsUrl?: boolean;
  change: (fields: Address) => void;
}

export function AddressFields({ value: { baseUrl = '', keys = {} }, stored = [], needsUrl, change }: Props) {
  return (
    <>
      <KeyField
        label={l10n.t('API key')}
        isStored={stored.includes('api_key')}
        value={keys.api_key}
        onChange={(key) => change({ keys: { ...keys, api_key: key } })}
      />
      <TextField
        label={l10n.t('Base URL')}
        required={needsUrl}
        placeholder={needsUrl ? 'https://example.com/v1' : l10n.t('The provider’s own')}
        value={baseUrl}
        onChange={(text) => change({ baseUrl: text })}
      />
    </>
  );
}
