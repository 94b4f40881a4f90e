import * as l10n from '@vscode/l10n';
import type { Shell } from '../../common/shell';
import type { Access, Profile } from '../../protocol/agents';
import type { Preset } from '../acp/presets';
import { keyFields, type Definitions } from '../store/definitions';
import { findLogin, variableOf } from './login';

const LOGIN = 'login';

/** What each agent tries, in order, where that is not simply what was saved and then its sign-in. */
const PRECEDENCE: Record<string, string[]> = {
  'claude-code': ['CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_API_KEY', LOGIN],
  codex: ['CODEX_AUTH_JSON', LOGIN, 'OPENAI_API_KEY'],
  'gemini-cli': ['GOOGLE_APPLICATION_CREDENTIALS_JSON', LOGIN, 'GEMINI_API_KEY'],
  pi: ['PI_AUTH_JSON', LOGIN, 'ANTHROPIC_API_KEY'],
};

/** The variables that the user has given a profile, in any way. */
export function givenVariables(definitions: Definitions, profile: Profile): string[] {
  return [...keyFields(definitions, profile.id), ...profile.secrets, ...Object.keys(profile.env)];
}

/** Which credential a preset will use on a machine. */
export async function accessOf(preset: Preset, given: string[], shell: Shell): Promise<Access> {
  const proofs = preset.credentials.filter(({ kind }) => kind !== 'url' && kind !== 'setting');
  const usual = [...proofs.map(({ variable }) => variable), LOGIN];
  const login = await findLogin(preset, shell);
  const order = (login === 'key' ? undefined : PRECEDENCE[preset.id]) ?? usual;
  const describe = async (source: string) => {
    if (source === LOGIN) return login && l10n.t('your {0} sign-in', preset.name);
    if (given.includes(source)) return l10n.t('the saved {0}', source);
    return (await variableOf(shell, source)) && l10n.t('{0} from the environment', source);
  };
  const [used, ...unused] = (await Promise.all(order.map(describe))).filter((source) => source !== undefined);
  const summary = !used
    ? l10n.t('Not signed in, and no key is saved.')
    : unused.length
      ? l10n.t('Uses {0}, and not {1}.', used, unused.join(', '))
      : l10n.t('Uses {0}.', used);
  return { ready: Boolean(used), signedIn: Boolean(login), summary };
}
