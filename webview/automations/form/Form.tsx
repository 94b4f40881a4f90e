import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { AutomationDraft, Dashboard, Listed } from '../../../extension/protocol/automations';
import type { Task } from '../../../extension/protocol/conversation';
import { Button, Progress } from '../../ui/controls';
import { Notice, ProblemNotice, WhenLoaded } from '../../ui/feedback';
import { Checkbox, TextArea, TextField } from '../../ui/fields';
import { Section } from '../../ui/layout';
import { useAction, useLoad } from '../../ui/requests';
import { host, show } from '../host';
import { SleepNotice } from '../SleepNotice';
import { BackendField, NumberField } from './fields';
import { TaskFields } from './TaskFields';
import { TriggerFields, withZone } from './TriggerFields';

interface Props {
  token: string;
  existing?: Listed;
  backends: Dashboard['backends'];
}

export function Form(props: Props) {
  return (
    <Section title={props.existing ? l10n.t('Edit automation') : l10n.t('New automation')}>
      <WhenLoaded load={useLoad(() => host.form(props.token))}>
        {(draft) => <Fields {...props} initial={draft} />}
      </WhenLoaded>
    </Section>
  );
}

function Fields({ token, existing, backends, initial }: Props & { initial: AutomationDraft }) {
  const [draft, setDraft] = useState({ ...initial, trigger: withZone(initial.trigger) });
  const { busy, problem, run } = useAction();
  const { task, trigger } = draft;
  const foreign = existing?.foreign ?? false;
  const backend = task.backend ?? 'local';

  const set = (change: Partial<AutomationDraft>) => {
    setDraft({ ...draft, ...change });
    void host.keepForm(token, { ...draft, ...change });
  };
  const setTask = (change: Partial<Task>) => set({ task: { ...task, ...change } });
  const save = () => run(async () => show(await host.save(token, draft)));
  const cancel = () => {
    void host.keepForm(token);
    show(existing?.id);
  };

  return (
    <div className="form">
      <TextField label={l10n.t('Name')} value={draft.name} onChange={(name) => set({ name })} />
      {(!foreign || initial.task.prompt) && (
        <TextArea label={l10n.t('Prompt')} rows={6} value={task.prompt} onChange={(prompt) => setTask({ prompt })} />
      )}
      {!existing && (
        <BackendField backends={backends} value={backend} onChange={(chosen) => setTask({ backend: chosen })} />
      )}
      {!foreign && <TaskFields task={task} onChange={setTask} />}
      <div className="field-row">
        <NumberField
          label={l10n.t('Time limit (minutes)')}
          placeholder={l10n.t('Default')}
          value={draft.timeLimit}
          onChange={(timeLimit) => set({ timeLimit })}
        />
        {!foreign && (
          <NumberField
            label={l10n.t('Spending cap for each run (US$)')}
            placeholder={l10n.t('None')}
            value={task.spendingCap}
            onChange={(spendingCap) => setTask({ spendingCap })}
          />
        )}
      </div>
      <TriggerFields value={trigger} fixed={foreign} onChange={(changed) => set({ trigger: changed })} />
      {'webhook' in trigger && task.approvals === 'never' && task.where !== 'container' && (
        <Notice level="warning">
          {l10n.t('Whoever writes an event, such as the author of an issue, may steer an agent that never asks.')}
        </Notice>
      )}
      {!existing && backends.find(({ id }) => id === backend)?.local && <SleepNotice />}
      <Checkbox label={l10n.t('Turned on')} value={draft.enabled ?? true} onChange={(enabled) => set({ enabled })} />
      <ProblemNotice problem={problem} />
      <div className="actions">
        <Button primary disabled={busy} onClick={save}>
          {existing ? l10n.t('Save') : l10n.t('Create')}
        </Button>
        <Button disabled={busy} onClick={cancel}>
          {l10n.t('Cancel')}
        </Button>
        {busy && <Progress>{l10n.t('Saving…')}</Progress>}
      </div>
    </div>
  );
}
