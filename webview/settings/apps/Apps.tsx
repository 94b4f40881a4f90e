import * as l10n from '@vscode/l10n';
import { appsChannel, type App } from '../../../extension/protocol/apps';
import { Button, IconButton, LinkButton } from '../../ui/controls';
import { Empty, WhenLoaded } from '../../ui/feedback';
import { connect } from '../../ui/host';
import { Item, Items, Section } from '../../ui/layout';
import { useLoad } from '../../ui/requests';
import { EnabledBox, InstallForm, useRowAction } from '../addons/parts';
import type { SectionProps } from '../section';

const host = connect(appsChannel, {});

export function Apps({ backend }: SectionProps) {
  const load = useLoad(() => host.list(backend));
  const hint = l10n.t(
    'Dashboards and tools that open in a tab of their own. An app does nothing until you trust and enable it.',
  );
  return (
    <Section title={l10n.t('Apps')} hint={hint}>
      <InstallForm install={(source) => host.install(backend, source)} reload={load.reload} />
      <WhenLoaded load={load}>
        {(apps) =>
          apps.length ? (
            <Items>
              {apps.map((app) => (
                <Row key={app.name} backend={backend} app={app} reload={load.reload} />
              ))}
            </Items>
          ) : (
            <Empty icon="extensions">
              {l10n.t('No app is installed. An app is a folder with a canvas-extension.json.')}
            </Empty>
          )
        }
      </WhenLoaded>
    </Section>
  );
}

function Row({ backend, app, reload }: { backend: string; app: App; reload: () => void }) {
  const { name, title, enabled, service } = app;
  const { run, outcome, busy } = useRowAction(reload);
  const states: Record<string, string> = {
    ready: l10n.t('Its service is running.'),
    starting: l10n.t('Its service is starting.'),
    stopped: l10n.t('Its service is stopped.'),
  };
  const isRunning = service?.state === 'ready' || service?.state === 'starting';
  return (
    <Item
      title={
        <>
          {title} <span className="badge">{app.version}</span>
        </>
      }
      detail={
        <>
          <div>{app.description}</div>
          <div>{app.source}</div>
        </>
      }
      actions={
        <>
          <IconButton
            icon="sync"
            label={l10n.t('Update {0}', title)}
            onClick={() => busy || void run(() => host.update(backend, name), l10n.t('Updating…'))}
          />
          <IconButton
            icon="trash"
            label={l10n.t('Uninstall {0}', title)}
            onClick={() => busy || void run(() => host.uninstall(backend, name))}
          />
          <EnabledBox
            name={title}
            value={enabled}
            onChange={(value) => run(() => host.setEnabled(backend, name, value))}
          />
        </>
      }
    >
      {enabled && (
        <div className="actions">
          {app.pages.map((page) => (
            <Button key={page.id} onClick={() => run(() => host.open(backend, name, page.path))}>
              {l10n.t('Open {0}', page.title)}
            </Button>
          ))}
          {service && <span className="muted">{service.detail ?? states[service.state]}</span>}
          {service && service.state !== 'unsupported' && (
            <>
              <LinkButton
                disabled={busy}
                onClick={() =>
                  void run(
                    () => host.setRunning(backend, name, !isRunning),
                    isRunning ? undefined : l10n.t('Starting…'),
                  )
                }
              >
                {isRunning ? l10n.t('Stop') : l10n.t('Start')}
              </LinkButton>
              <LinkButton onClick={() => void run(() => host.showLog(backend, name))}>{l10n.t('Show log')}</LinkButton>
            </>
          )}
        </div>
      )}
      {outcome}
    </Item>
  );
}
