import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import { IconButton } from '../controls';
import { frame } from '../host';

const CONFIRMATION_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    await frame.copy(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  };
  return (
    <IconButton
      icon={copied ? 'check' : 'copy'}
      label={copied ? l10n.t('Copied') : label}
      onClick={() => void copy()}
    />
  );
}
