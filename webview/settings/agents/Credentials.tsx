import * as l10n from '@vscode/l10n';
import type { AgentView, CredentialField, PresetView } from '../../../extension/protocol/agent-settings';
import type { KeyChanges } from '../../../extension/protocol/agents';
import { LinkButton } from '../../ui/controls';
import { Notice, ProblemNotice } from '../../ui/feedback';
import { TextField } from '../../ui/fields';
import { useAction } from '../../ui/requests';
import { Fold } from './EditorForm';
import { KeyField } from './fields';
import { host } from './host';

/** Which credential applies now, and the way to sign in. */
export function AccessNotice({ agent: { id, access }, canSignIn }: { agent: AgentView; canSignIn: boolean }) {
  const action = useAction();
  return (
    <>
      <Notice level={access.ready ? 'info' : 'warning'}>
        {access.summary}{' '}
        {canSignIn && (
          <LinkButton disabled={action.busy} onClick={() => void action.run(() => host.signIn(id))}>
            {access.signedIn ? l10n.t('Sign in again') : l10n.t('Sign in')}
          </LinkButton>
        )}
      </Notice>
      <ProblemNotice problem={action.problem} />
    </>
  );
}

function describe({ variable, kind }: CredentialField): { label: string; hint: string } {
  const hint = variable;
  if (kind === 'key') return { label: l10n.t('API key'), hint };
  if (kind === 'url') return { label: l10n.t('Base URL'), hint };
  if (kind === 'token')
    return { label: l10n.t('OAuth token'), hint: l10n.t('{0}, as “claude setup-token” prints it.', variable) };
  if (kind === 'file')
    return { label: l10n.t('Credential file'), hint: l10n.t('{0}: paste the whole text of the file.', variable) };
  return { label: variable.endsWith('PROJECT') ? l10n.t('Vertex AI project') : l10n.t('Vertex AI location'), hint };
}

interface Props {
  preset: PresetView;
  saved?: Pick<AgentView, 'stored' | 'plain'>;
  value: KeyChanges;
  onChange: (value: KeyChanges) => void;
}

export function CredentialFields({ preset, saved, value, onChange }: Props) {
  const [first, ...others] = preset.credentials.map((field) => {
    const { variable, kind } = field;
    const isStored = saved?.stored.includes(variable) ?? false;
    const set = (next: string | null) => onChange({ ...value, [variable]: next });
    const plain = saved?.plain[variable];
    if ((kind === 'url' || kind === 'setting') && (plain || !isStored)) {
      const shown = variable in value ? value[variable] : plain;
      return (
        <TextField key={variable} {...describe(field)} value={shown ?? ''} onChange={(text) => set(text || null)} />
      );
    }
    return (
      <KeyField
        key={variable}
        {...describe(field)}
        isStored={isStored}
        multiline={kind === 'file'}
        value={value[variable]}
        onChange={set}
      />
    );
  });
  const inUse = preset.credentials.slice(1).some(({ variable }) => saved?.stored.includes(variable));
  return (
    <>
      {first}
      {inUse ? others : <Fold title={l10n.t('Other credentials')}>{others}</Fold>}
    </>
  );
}
