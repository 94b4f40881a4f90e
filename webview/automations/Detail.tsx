import * as l10n from '@vscode/l10n';
import { Fragment } from 'react';
import { healthLook, moment } from '../../extension/protocol/automation-words';
import type { AutomationDetail, Dashboard, Listed } from '../../extension/protocol/automations';
import { Button, IconButton } from '../ui/controls';
import { Notice, WhenLoaded } from '../ui/feedback';
import { Section } from '../ui/layout';
import { agentName, approvalChoices, placeChoices } from './form/choices';
import { command, host, language, show, useLive } from './host';
import { Runs } from './Runs';
import { StateIcon } from './StateIcon';
import { Webhook } from './Webhook';

export function Detail({ automation, backends }: { automation: Listed; backends: Dashboard['backends'] }) {
  const { id, name, when, enabled, health, foreign, pausedBecause } = automation;
  const detail = useLive(() => host.detail(id));
  const backend = backends.find((candidate) => candidate.id === automation.backend)?.name;
  const target = { automation: id };
  const look = healthLook(health);
  return (
    <>
      <Section
        title={name}
        actions={
          <>
            <IconButton icon="copy" label={l10n.t('Duplicate')} onClick={command('duplicateAutomation', target)} />
            <IconButton icon="export" label={l10n.t('Export…')} onClick={command('exportAutomation', target)} />
            <IconButton icon="trash" label={l10n.t('Delete…')} onClick={command('deleteAutomation', target)} />
            <Button onClick={() => show(`form/${id}`)}>{l10n.t('Edit')}</Button>
            <Button onClick={command(enabled ? 'disableAutomation' : 'enableAutomation', target)}>
              {enabled ? l10n.t('Turn off') : l10n.t('Turn on')}
            </Button>
            <Button primary onClick={command('runAutomation', target)}>
              {l10n.t('Run now')}
            </Button>
          </>
        }
      >
        <p>
          <StateIcon look={look} /> {look.label} <span className="muted">· {when}</span>
        </p>
        {pausedBecause && <Notice level="warning">{l10n.t('The service turned it off: {0}', pausedBecause)}</Notice>}
        {foreign && (
          <Notice>
            {l10n.t('This automation runs its own code, so its runs have no checkpoints or approvals of ours.')}
          </Notice>
        )}
        <WhenLoaded load={detail}>{(value) => <Facts detail={value} backend={backend} foreign={foreign} />}</WhenLoaded>
      </Section>
      {detail.value?.webhook && <Webhook automation={automation} webhook={detail.value.webhook} />}
      {detail.value && <Runs automation={id} />}
    </>
  );
}

function Facts({ detail, backend, foreign }: { detail: AutomationDetail; backend?: string; foreign: boolean }) {
  const { task, trigger, timeLimit } = detail.draft;
  const zone = 'cron' in trigger ? trigger.timezone : undefined;
  const chosen = (choices: { value: string; label: string }[], value = '') =>
    foreign ? undefined : choices.find((choice) => choice.value === value)?.label;
  const facts = [
    [l10n.t('Next runs'), detail.next.map((time) => moment(time, language, zone)).join('\n')],
    [l10n.t('Filter'), 'filter' in trigger && trigger.filter],
    [l10n.t('Agent'), [agentName(task.agent), task.model].filter(Boolean).join(' · ')],
    [l10n.t('Repository'), task.folder],
    [l10n.t('Place'), chosen(placeChoices(), task.where)],
    [l10n.t('Approvals'), chosen(approvalChoices(), task.approvals)],
    [l10n.t('Time limit'), timeLimit && l10n.t('{0} min', Number(timeLimit.toFixed(2)))],
    [l10n.t('Spending cap'), task.spendingCap && `$${task.spendingCap}`],
    [l10n.t('Backend'), backend],
    [l10n.t('Prompt'), task.prompt],
  ] as const;
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
