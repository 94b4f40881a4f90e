import * as l10n from '@vscode/l10n';
import { useEffect, useState } from 'react';
import type { AgentView, PresetView } from '../../../extension/protocol/agent-settings';
import type { ProfileDraft } from '../../../extension/protocol/agents';
import { Select, TextField } from '../../ui/fields';
import { kept } from '../../ui/host';
import { AcpFields } from './AcpFields';
import { Allowances } from './Allowances';
import { AccessNotice, CredentialFields } from './Credentials';
import { EditorForm } from './EditorForm';
import { host } from './host';
import { OpenHandsFields } from './OpenHandsFields';

interface Props {
  backend: string;
  presets: PresetView[];
  canSignIn: boolean;
  agent?: AgentView;
  /** For a new agent. */
  firstKind: ProfileDraft['kind'];
  isCopy: boolean;
  close: () => void;
}

function draftOf(agent: AgentView, isCopy: boolean): ProfileDraft {
  const env = Object.entries(agent.env).map(
    ([name, value]) => `${name}=${/[#\n]|^\s|\s$/.test(value) ? `\`${value}\`` : value}`,
  );
  const draft = { ...agent, env: env.join('\n') };
  return isCopy ? { ...draft, id: undefined, copyOf: agent.id, name: l10n.t('{0} copy', agent.name) } : draft;
}

export function AgentForm({ backend, presets, canSignIn, agent, firstKind, isCopy, close }: Props) {
  const keptAs = `agent.${agent?.id ?? firstKind}.${isCopy}`;
  const [draft, setDraft] = useState<ProfileDraft>(
    () =>
      (kept.get(keptAs) as ProfileDraft | undefined) ??
      (agent ? draftOf(agent, isCopy) : { name: '', kind: firstKind }),
  );
  // A hidden page is destroyed without being unmounted, so all but the credentials is there on its return.
  useEffect(() => {
    kept.set(keptAs, { ...draft, keys: undefined, plain: undefined });
    return () => kept.set(keptAs, undefined);
  }, [keptAs, draft]);
  const change = (fields: Partial<ProfileDraft>) => setDraft((current) => ({ ...current, ...fields }));
  const preset = presets.find(({ id }) => id === draft.preset);
  const kinds = [
    { value: 'openhands', label: 'OpenHands' },
    ...presets.map(({ id, name }) => ({ value: id, label: name })),
    { value: 'acp', label: l10n.t('Another ACP program') },
  ];
  const chooseKind = (value: string) =>
    setDraft({
      name: draft.name,
      kind: value === 'openhands' ? value : 'acp',
      preset: presets.find(({ id }) => id === value)?.id,
    });
  const needsTest = Object.values(draft.keys ?? {}).some(Boolean) || Object.keys(draft.options ?? {}).length > 0;
  const parts = { backend, draft, change };

  return (
    <EditorForm
      title={draft.id ? l10n.t('Edit {0}', agent!.name) : l10n.t('New agent')}
      test={needsTest ? () => host.testAgent(backend, draft) : undefined}
      save={() => host.saveAgent(draft).then(close)}
      cancel={close}
    >
      {!(draft.id && agent?.builtIn) && (
        <TextField label={l10n.t('Name')} value={draft.name} onChange={(name) => change({ name })} />
      )}
      {!agent && (
        <Select label={l10n.t('Runs')} options={kinds} value={draft.preset ?? draft.kind!} onChange={chooseKind} />
      )}
      {preset && agent && <AccessNotice agent={agent} canSignIn={canSignIn} />}
      {preset && (
        <CredentialFields
          preset={preset}
          saved={agent}
          value={draft.keys ?? {}}
          onChange={(keys) => change({ keys })}
        />
      )}
      {draft.kind === 'acp' ? <AcpFields {...parts} /> : <OpenHandsFields {...parts} />}
      <Allowances {...parts} />
    </EditorForm>
  );
}
