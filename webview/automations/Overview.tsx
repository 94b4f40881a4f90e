import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import { healthLook, moment, runLook } from '../../extension/protocol/automation-words';
import type { Dashboard, Listed } from '../../extension/protocol/automations';
import { folded } from '../../extension/protocol/text';
import { Button, IconButton, LinkButton } from '../ui/controls';
import { ProblemNotice } from '../ui/feedback';
import { Items, Section } from '../ui/layout';
import { command, language, openForm, show } from './host';
import { SleepNotice } from './SleepNotice';
import { StateIcon } from './StateIcon';
import { Templates } from './Templates';

export function Overview({ dashboard: { automations, backends } }: { dashboard: Dashboard }) {
  const onThisMachine = automations.some(({ backend }) => backends.find(({ id }) => id === backend)?.local);
  return (
    <>
      <Section
        title={l10n.t('Automations')}
        hint={
          !automations.length &&
          l10n.t(
            'Run any agent on a schedule or a webhook. Each run is a conversation, and its work waits for your review.',
          )
        }
        actions={
          <>
            <IconButton icon="cloud-download" label={l10n.t('Import…')} onClick={command('importAutomation')} />
            <IconButton icon="repo-sync" label={l10n.t('Git sync')} onClick={() => show('sync')} />
            <Button onClick={command('describeAutomation')}>{l10n.t('Describe one to an agent')}</Button>
            <Button primary onClick={() => openForm()}>
              {l10n.t('New automation')}
            </Button>
          </>
        }
      >
        {backends.map(({ id, name, problem }) => (
          <ProblemNotice key={id} problem={problem && { ...problem, message: `${name}: ${problem.message}` }} />
        ))}
        {automations.length > 0 && <List automations={automations} backends={backends} />}
        {onThisMachine && <SleepNotice />}
      </Section>
      <Templates />
    </>
  );
}

function List({ automations, backends }: Dashboard) {
  const [search, setSearch] = useState('');
  const [selected, select] = useState('all');
  const groups: { id: string; label: string; has: (automation: Listed) => boolean }[] = [
    { id: 'all', label: l10n.t('All'), has: () => true },
    { id: 'on', label: l10n.t('On'), has: ({ enabled }) => enabled },
    { id: 'off', label: l10n.t('Off'), has: ({ enabled }) => !enabled },
    { id: 'trouble', label: l10n.t('Need attention'), has: ({ health }) => ['failing', 'waiting'].includes(health) },
  ];
  const shown = automations
    .filter(groups.find(({ id }) => id === selected)!.has)
    .filter(({ name, when }) => folded(`${name} ${when}`).includes(folded(search.trim())));
  const nameOf = (backend: string) =>
    backends.length > 1 ? backends.find(({ id }) => id === backend)?.name : undefined;
  return (
    <>
      <div className="spread">
        <div className="actions">
          {groups.map(({ id, label, has }) => (
            <button key={id} type="button" className="count" aria-pressed={id === selected} onClick={() => select(id)}>
              {label} <strong>{automations.filter(has).length}</strong>
            </button>
          ))}
        </div>
        <input
          type="search"
          aria-label={l10n.t('Search automations')}
          placeholder={l10n.t('Search')}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </div>
      <Items>
        {shown.map((automation) => (
          <Row key={automation.id} automation={automation} backend={nameOf(automation.backend)} />
        ))}
      </Items>
      {!shown.length && <p className="muted">{l10n.t('No automation matches.')}</p>}
    </>
  );
}

function Row({ automation, backend }: { automation: Listed; backend?: string }) {
  const { id, name, when, health, enabled, nextRun, runs } = automation;
  const target = { automation: id };
  return (
    <li className="automation">
      <StateIcon look={healthLook(health)} />
      <div className="item-text">
        <LinkButton onClick={() => show(id)}>{name}</LinkButton> {backend && <span className="badge">{backend}</span>}
        <div className="muted">{when}</div>
      </div>
      <div className="outlook">
        <div>
          {runs.toReversed().map((run) => (
            <StateIcon key={run.id} look={runLook(run.status)} alone />
          ))}
        </div>
        <div className="muted">
          {healthLook(health).label}
          {nextRun !== undefined && ` · ${l10n.t('Next: {0}', moment(nextRun, language))}`}
        </div>
      </div>
      <div className="actions">
        <IconButton icon="play" label={l10n.t('Run {0} now', name)} onClick={command('runAutomation', target)} />
        <IconButton
          icon={enabled ? 'debug-pause' : 'debug-continue'}
          label={enabled ? l10n.t('Turn off {0}', name) : l10n.t('Turn on {0}', name)}
          onClick={command(enabled ? 'disableAutomation' : 'enableAutomation', target)}
        />
        <IconButton icon="edit" label={l10n.t('Edit {0}', name)} onClick={() => show(`form/${id}`)} />
      </div>
    </li>
  );
}
