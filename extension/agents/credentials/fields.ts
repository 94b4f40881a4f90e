import * as l10n from '@vscode/l10n';
import { CanvasError, type Fix } from '../../common/errors';
import type { KeyChanges } from '../../protocol/agents';
import type { Preset } from '../acp/presets';
import { cleanKey, cleanKeys, cleanUrl, invalid } from '../typed';

export const OAUTH_TOKEN = 'CLAUDE_CODE_OAUTH_TOKEN';
export const ANTHROPIC_URL = 'ANTHROPIC_BASE_URL';

/** Tidies what was typed into a preset's credential fields, and refuses what cannot work. */
export function cleanCredentials(preset: Preset | undefined, changes?: KeyChanges): KeyChanges {
  return cleanKeys(changes, (value, variable) => {
    const kind = preset?.credentials.find((credential) => credential.variable === variable)?.kind;
    if (!kind) throw invalid(l10n.t('{0} is not one of this agent’s credentials. Add it under Secrets.', variable));
    if (kind === 'url') return cleanUrl(value) ?? '';
    if (kind === 'setting') return value.trim();
    return kind === 'file' ? cleanFile(value.trim(), variable) : inRightField(cleanKey(value), variable);
  });
}

function cleanFile(text: string, variable: string): string {
  try {
    if (!variable.endsWith('_TOML')) JSON.parse(text);
    return text;
  } catch {
    throw invalid(l10n.t('{0} takes the whole text of the file, which is JSON, and not its path.', variable));
  }
}

function inRightField(key: string, variable: string): string {
  if (variable === OAUTH_TOKEN && key.startsWith('sk-ant-api')) {
    throw invalid(l10n.t('This is an API key, not an OAuth token. Enter it as the API key.'));
  }
  if (variable === 'ANTHROPIC_API_KEY' && key.startsWith('sk-ant-oat')) {
    throw invalid(l10n.t('This is an OAuth token, not an API key. Enter it as the OAuth token.'));
  }
  return key;
}

/** The server drops the base URL when there is a token, so the code would go to Anthropic and not to the gateway. */
export function refuseConflict(variables: string[], fix?: Fix): void {
  if (!variables.includes(OAUTH_TOKEN) || !variables.includes(ANTHROPIC_URL)) return;
  const message = l10n.t(
    'An OAuth token works only with Anthropic itself, so ANTHROPIC_BASE_URL would be ignored. Remove the base URL, or use an API key in place of the token.',
  );
  throw new CanvasError('token-with-base-url', message, { fix });
}
