import * as l10n from '@vscode/l10n';
import type { ToolKind } from '../../../extension/protocol/rows';
import { Fold } from './Fold';
import type { Step } from './groups';

const COUNTED: Partial<Record<ToolKind, (count: number) => string>> = {
  command: (count) => (count === 1 ? l10n.t('1 command') : l10n.t('{0} commands', count)),
  read: (count) => (count === 1 ? l10n.t('1 file read') : l10n.t('{0} files read', count)),
  edit: (count) => (count === 1 ? l10n.t('1 edit') : l10n.t('{0} edits', count)),
  search: (count) => (count === 1 ? l10n.t('1 search') : l10n.t('{0} searches', count)),
};
const others = (count: number) => (count === 1 ? l10n.t('1 tool call') : l10n.t('{0} tool calls', count));

export function GroupHeading({ id, steps }: { id: string; steps: Step[] }) {
  const tools = steps.filter((step) => step.kind === 'tool');
  const counts = [...Map.groupBy(tools, ({ tool }) => COUNTED[tool] ?? others)].map(([say, { length }]) => say(length));
  const failed = tools.filter(({ state }) => state === 'failed').length;
  const denied = tools.filter(({ state }) => state === 'denied').length;
  const note = [failed && l10n.t('{0} failed', failed), denied && l10n.t('{0} denied', denied)].filter(Boolean);
  return (
    <div className="row tool-row">
      <Fold
        id={id}
        icon="layers"
        label={counts.join(', ') || l10n.t('Thinking')}
        note={note.length > 0 && <span className="outcome">{note.join(', ')}</span>}
      />
    </div>
  );
}
