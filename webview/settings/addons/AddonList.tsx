import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { addonsChannel, type Addon, type AddonKind } from '../../../extension/protocol/customization';
import { Button, IconButton } from '../../ui/controls';
import { WhenLoaded } from '../../ui/feedback';
import { connect } from '../../ui/host';
import { Item, Items, Section } from '../../ui/layout';
import { useLoad } from '../../ui/requests';
import { EnabledBox, InstallForm, useFilter, useRowAction } from './parts';

const host = connect(addonsChannel, {});

interface Place {
  backend: string;
  kind: AddonKind;
}

/** The page for skills, and the page for plugins. */
export function AddonList({ title, hint, ...place }: Place & { title: string; hint: ReactNode }) {
  const load = useLoad(() => host.list(place.backend, place.kind));
  const [filter, matches] = useFilter(l10n.t('Search'));
  const rows = (addons: Addon[], none: string) => {
    const shown = addons.filter(({ name, description, words }) => matches(name, description, ...words));
    if (!shown.length) return <p className="muted">{addons.length ? l10n.t('Nothing matches.') : none}</p>;
    return (
      <Items>
        {shown.map((addon) => (
          <Row key={addon.name} {...place} addon={addon} reload={load.reload} />
        ))}
      </Items>
    );
  };
  return (
    <>
      <Section title={title} hint={hint}>
        <InstallForm install={(source) => host.install(place.backend, place.kind, source)} reload={load.reload} />
        {filter}
        <WhenLoaded load={load}>
          {(all) =>
            rows(
              all.filter(({ origin }) => origin !== 'catalogue'),
              l10n.t('None is installed yet.'),
            )
          }
        </WhenLoaded>
      </Section>
      {load.value && (
        <Section title={l10n.t('Catalogue')}>
          {rows(
            load.value.filter(({ origin }) => origin === 'catalogue'),
            l10n.t('This backend has them all.'),
          )}
        </Section>
      )}
    </>
  );
}

function Row({ backend, kind, addon, reload }: Place & { addon: Addon; reload: () => void }) {
  const { name, origin, enabled, words } = addon;
  const { run, outcome, busy } = useRowAction(reload);
  const origins = {
    installed: l10n.t('Installed'),
    personal: l10n.t('Personal'),
    project: l10n.t('Project'),
    public: l10n.t('Built in'),
  };
  const button = (icon: string, label: string, work: () => Promise<unknown>, progress?: string) => (
    <IconButton icon={icon} label={label} onClick={() => busy || void run(work, progress)} />
  );
  const list = words.join(', ');
  return (
    <Item
      title={
        <>
          {name} {origin !== 'catalogue' && <span className="badge">{origins[origin]}</span>}
        </>
      }
      detail={
        <>
          <div className="clamped" title={addon.description}>
            {addon.description}
          </div>
          {list && (
            <div className="clamped">
              {kind === 'skills' ? l10n.t('Triggers: {0}', list) : l10n.t('Skills: {0}', list)}
            </div>
          )}
          {addon.source && <div>{addon.source}</div>}
        </>
      }
      actions={
        <>
          {button('eye', l10n.t('Read {0}', name), () => host.view(backend, kind, addon))}
          {(enabled || kind === 'plugins') &&
            button('comment-discussion', l10n.t('Use {0} in a chat', name), () => host.useInChat(backend, kind, addon))}
          {origin === 'installed' &&
            button('sync', l10n.t('Update {0}', name), () => host.update(backend, kind, name), l10n.t('Updating…'))}
          {origin === 'installed' &&
            button('trash', l10n.t('Uninstall {0}', name), () => host.uninstall(backend, kind, name))}
          {origin === 'catalogue' ? (
            <Button
              disabled={busy}
              title={l10n.t('Install {0}', name)}
              onClick={() => run(() => host.installFromCatalogue(backend, kind, name), l10n.t('Installing…'))}
            >
              {l10n.t('Install')}
            </Button>
          ) : (
            (kind === 'skills' || origin === 'installed') && (
              <EnabledBox
                name={name}
                value={enabled}
                onChange={(value) => run(() => host.setEnabled(backend, kind, addon, value))}
              />
            )
          )}
        </>
      }
    >
      {outcome}
    </Item>
  );
}
