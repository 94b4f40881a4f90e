import * as l10n from '@vscode/l10n';
import type { Task } from '../../../extension/protocol/conversation';
import { Button } from '../../ui/controls';
import { Notice } from '../../ui/feedback';
import { Select } from '../../ui/fields';
import { useLoad } from '../../ui/requests';
import { Exact } from '../../ui/text/Exact';
import { host } from '../host';
import { agentName, approvalChoices, placeChoices } from './choices';
import { SuggestingField } from './fields';

export function TaskFields({ task, onChange }: { task: Task; onChange: (change: Partial<Task>) => void }) {
  const { agents = [], folders = [] } = useLoad(() => host.choices()).value ?? {};
  const agent = agentName(task.agent);
  const pickFolder = async () => {
    const folder = await host.pickFolder(task.backend);
    if (folder) onChange({ folder });
  };
  // The form has no fields for these, but a file or an agent may have set them, and they decide what runs.
  const extras = [task.model, task.base, ...(task.plugins ?? [])].filter(Boolean);
  return (
    <>
      <div className="with-button">
        <SuggestingField
          label={l10n.t('Repository')}
          suggestions={folders}
          value={task.folder ?? ''}
          onChange={(folder) => onChange({ folder })}
        />
        <Button onClick={pickFolder}>{l10n.t('Browse…')}</Button>
      </div>
      <div className="field-row">
        <Select
          label={l10n.t('Agent')}
          value={agent}
          onChange={(chosen) => onChange({ agent: chosen, model: undefined })}
          options={[...new Set([...agents, agent])].map((value) => ({
            value,
            label: value || l10n.t('The default agent'),
          }))}
        />
        <Select
          label={l10n.t('Place')}
          value={task.where ?? 'worktree'}
          onChange={(where) => onChange({ where, approvals: task.where === 'container' ? undefined : task.approvals })}
          options={placeChoices()}
        />
        <Select
          label={l10n.t('Approvals')}
          value={task.approvals ?? (task.where === 'container' ? 'never' : 'risky')}
          onChange={(approvals) => onChange({ approvals })}
          options={approvalChoices()}
        />
      </div>
      {typeof task.agent === 'object' && (
        <Notice level="warning">
          {l10n.t('Each run starts this program:')} <Exact text={agent} />
        </Notice>
      )}
      {extras.length > 0 && (
        <Notice>
          {l10n.t('It also uses:')} <Exact text={extras.join(', ')} />
        </Notice>
      )}
    </>
  );
}
