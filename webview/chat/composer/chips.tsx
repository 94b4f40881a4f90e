import * as l10n from '@vscode/l10n';
import type { Scope } from '../../../extension/protocol/chat';
import type { ApprovalMode } from '../../../extension/protocol/conversation';
import { host } from '../state/chat';
import { approvalWords, type Wording } from '../words';
import { Chip, openChip } from './Chip';
import type { SlashCommand } from './slash';

interface Chosen<T> {
  value: T;
  onPick: (value: T) => unknown;
}

/** A choice among a fixed few. */
export function WordedChip<T extends string>(props: Chosen<T> & { name: string; words: Record<T, Wording> }) {
  const { name, words, value, onPick } = props;
  const options = () =>
    (Object.keys(words) as T[]).map((key) => ({ ...words[key], checked: key === value, pick: () => onPick(key) }));
  return <Chip name={name} icon={words[value].icon} label={words[value].label} options={options} />;
}

export function ApprovalsChip(props: Chosen<ApprovalMode>) {
  return <WordedChip name={l10n.t('Approvals')} words={approvalWords()} {...props} />;
}

export function ModelChip({
  scope,
  value,
  onPick,
}: {
  scope: Scope;
  value?: string;
  onPick: (model: string) => unknown;
}) {
  const options = async () =>
    (await host.models(scope)).map(({ id, label }) => ({ label, checked: id === value, pick: () => onPick(id) }));
  return (
    <Chip
      name={l10n.t('Model')}
      icon="chip"
      label={value ?? l10n.t('Default model')}
      options={options}
      custom={onPick}
    />
  );
}

export const modelCommand = (choose: (model: string) => unknown): SlashCommand => ({
  name: 'model',
  description: l10n.t('Switch the model'),
  run: ({ text }) => (text ? choose(text) : openChip(l10n.t('Model'))),
});
