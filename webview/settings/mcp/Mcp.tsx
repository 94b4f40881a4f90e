import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import { emptyMcpDraft, type McpOffer } from '../../../extension/protocol/mcp';
import { Button, IconButton } from '../../ui/controls';
import { WhenLoaded } from '../../ui/feedback';
import { frame } from '../../ui/host';
import { Item, Items, Section } from '../../ui/layout';
import { useLoad } from '../../ui/requests';
import { useFilter, useRowAction } from '../addons/parts';
import type { SectionProps } from '../section';
import { host } from './host';
import { McpForm, type Editing } from './McpForm';
import { McpRow } from './McpRow';

export function Mcp({ backend }: SectionProps) {
  const load = useLoad(() => host.list(backend));
  const [editing, setEditing] = useState<Editing>();
  const [testing, setTesting] = useState<string[]>([]);
  const { run, outcome } = useRowAction(load.reload);

  async function test(name: string) {
    setTesting((names) => [...names, name]);
    await run(() => host.test(backend, name));
    setTesting((names) => names.filter((other) => other !== name));
  }

  function close(saved?: string) {
    setEditing(undefined);
    load.reload();
    if (saved) void test(saved);
  }

  if (editing) return <McpForm backend={backend} editing={editing} onClose={close} />;
  const importFiles = async () => (await host.importFiles(backend)).forEach((name) => void test(name));
  return (
    <>
      <Section
        title={l10n.t('MCP servers')}
        hint={l10n.t(
          'Tools for your agents. Credentials are stored on the backend. Changes apply to new conversations.',
        )}
        actions={
          <>
            <Button title=".vscode/mcp.json, .mcp.json" onClick={() => run(importFiles)}>
              {l10n.t('Import…')}
            </Button>
            <Button primary onClick={() => setEditing({ isNew: true, ways: [{ draft: emptyMcpDraft, hints: [] }] })}>
              {l10n.t('Add server')}
            </Button>
          </>
        }
      >
        {outcome}
        <WhenLoaded load={load}>
          {(entries) =>
            entries.length ? (
              <Items>
                {entries.map((entry) => (
                  <McpRow
                    key={entry.draft.name}
                    backend={backend}
                    entry={entry}
                    testing={testing.includes(entry.draft.name)}
                    onTest={() => void test(entry.draft.name)}
                    onEdit={() => setEditing({ isNew: false, ways: [{ draft: entry.draft, hints: [] }] })}
                    reload={load.reload}
                  />
                ))}
              </Items>
            ) : (
              <p className="muted">
                {l10n.t('No server yet. Pick one below, or import those of .vscode/mcp.json and .mcp.json.')}
              </p>
            )
          }
        </WhenLoaded>
      </Section>
      <Catalogue onPick={({ ways, docs }) => setEditing({ isNew: true, ways, docs })} />
    </>
  );
}

function Catalogue({ onPick }: { onPick: (offer: McpOffer) => void }) {
  const load = useLoad(() => host.offers());
  const [filter, matches] = useFilter(l10n.t('Search the catalogue'));
  const row = (offer: McpOffer) => (
    <Item
      key={offer.name}
      title={offer.name}
      detail={offer.description}
      actions={
        <>
          <IconButton
            icon="book"
            label={l10n.t('Documentation of {0}', offer.name)}
            onClick={() => void frame.openLink(offer.docs)}
          />
          <Button title={l10n.t('Add {0}', offer.name)} onClick={() => onPick(offer)}>
            {l10n.t('Add')}
          </Button>
        </>
      }
    />
  );
  return (
    <Section title={l10n.t('Catalogue')}>
      {filter}
      <WhenLoaded load={load}>
        {(offers) => {
          const shown = offers.filter(({ name, description }) => matches(name, description));
          return shown.length ? <Items>{shown.map(row)}</Items> : <p className="muted">{l10n.t('Nothing matches.')}</p>;
        }}
      </WhenLoaded>
    </Section>
  );
}
