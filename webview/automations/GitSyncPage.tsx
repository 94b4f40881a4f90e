import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import { moment } from '../../extension/protocol/automation-words';
import type { Dashboard, GitSync, GitSyncStatus } from '../../extension/protocol/automations';
import { Button, Progress } from '../ui/controls';
import { Notice, ProblemNotice, WhenLoaded } from '../ui/feedback';
import { Checkbox, TextField } from '../ui/fields';
import { Section } from '../ui/layout';
import { useAction, useLoad } from '../ui/requests';
import { BackendField, NumberField } from './form/fields';
import { host, language } from './host';

export function GitSyncPage({ backends }: { backends: Dashboard['backends'] }) {
  const [backend, setBackend] = useState('local');
  const status = useLoad(() => host.gitSync(backend), backend);
  return (
    <Section
      title={l10n.t('Git sync')}
      hint={l10n.t(
        'Keeps the automations of a backend in a git repository, and takes in the edits that you push there.',
      )}
    >
      <div className="form">
        <BackendField backends={backends} value={backend} onChange={setBackend} />
        <WhenLoaded load={status}>
          {(value) => <Settings key={backend} backend={backend} status={value} reload={status.reload} />}
        </WhenLoaded>
      </div>
    </Section>
  );
}

function Settings({ backend, status, reload }: { backend: string; status: GitSyncStatus; reload: () => void }) {
  const [settings, setSettings] = useState<GitSync>({ ...status, enabled: status.enabled || !status.repository });
  const { busy, problem, run } = useAction();
  const set = (change: Partial<GitSync>) => setSettings({ ...settings, ...change });
  const act = (action: () => Promise<void>) => () => run(action).then(reload);
  const saveAndSync = async () => {
    await host.configureGitSync(backend, settings);
    if (settings.enabled) await host.syncNow(backend);
  };
  return (
    <>
      <Notice level="warning">{l10n.t('Whoever can push to that branch can run commands on the backend.')}</Notice>
      <Checkbox label={l10n.t('Sync with git')} value={settings.enabled} onChange={(enabled) => set({ enabled })} />
      <TextField
        label={l10n.t('Repository URL')}
        value={settings.repository}
        onChange={(repository) => set({ repository })}
      />
      <div className="field-row">
        <TextField label={l10n.t('Branch')} value={settings.branch} onChange={(branch) => set({ branch })} />
        <TextField label={l10n.t('Folder')} value={settings.folder} onChange={(folder) => set({ folder })} />
      </div>
      <NumberField
        label={l10n.t('Minutes between syncs')}
        hint={l10n.t('With 0, it syncs only when you ask.')}
        value={settings.everyMinutes}
        onChange={(everyMinutes = 0) => set({ everyMinutes })}
      />
      <div className="actions">
        <Button primary disabled={busy} onClick={act(saveAndSync)}>
          {settings.enabled ? l10n.t('Save and sync') : l10n.t('Save')}
        </Button>
        <Button disabled={busy} onClick={act(() => host.setGitSyncSecret(backend, 'token'))}>
          {l10n.t('Set access token…')}
        </Button>
        <Button disabled={busy} onClick={act(() => host.setGitSyncSecret(backend, 'encryption_key'))}>
          {status.encrypted ? l10n.t('Change encryption key…') : l10n.t('Set encryption key…')}
        </Button>
      </div>
      {busy && <Progress>{l10n.t('Working…')}</Progress>}
      <ProblemNotice problem={problem ?? (status.error ? { message: status.error } : undefined)} />
      {status.syncedAt && (
        <p className="muted">
          {l10n.t(
            'Last synced: {0}. Automations changed since: {1}.',
            moment(status.syncedAt, language),
            status.unsynced,
          )}
        </p>
      )}
    </>
  );
}
