import * as l10n from '@vscode/l10n';
import { WhenLoaded } from '../../ui/feedback';
import { Checkbox } from '../../ui/fields';
import { useLoad } from '../../ui/requests';
import { Checklist } from './fields';
import { host, useSaved } from './host';
import type { PartProps } from './part';

/** Which secrets and MCP servers an agent may use. */
export function Allowances({ backend, draft, change }: PartProps) {
  const ours = useSaved(() => host.secrets()).value ?? [];
  const theirs = useLoad(() => host.backendSecrets(backend)).value ?? [];
  const names = [...ours, ...theirs].map(({ name }) => name);
  const { secrets = [], mcpServers } = draft;
  return (
    <>
      <fieldset>
        <legend>{l10n.t('Secrets that it may use')}</legend>
        <Checklist names={names} value={secrets} onChange={(next) => change({ secrets: next })} />
        {names.length + secrets.length === 0 && (
          <p className="muted">{l10n.t('There are none yet. Add them under Secrets.')}</p>
        )}
      </fieldset>
      <fieldset>
        <legend>{l10n.t('MCP servers that it may use')}</legend>
        <Checkbox
          label={l10n.t('All that the backend has')}
          value={!mcpServers}
          onChange={(all) => change({ mcpServers: all ? undefined : [] })}
        />
        {mcpServers && <McpServers backend={backend} draft={draft} change={change} />}
      </fieldset>
    </>
  );
}

function McpServers({ backend, draft, change }: PartProps) {
  return (
    <WhenLoaded load={useLoad(() => host.agentChoices(backend))}>
      {({ mcpServers: names }) => (
        <Checklist names={names} value={draft.mcpServers ?? []} onChange={(mcpServers) => change({ mcpServers })} />
      )}
    </WhenLoaded>
  );
}
