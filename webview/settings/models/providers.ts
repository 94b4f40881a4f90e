import * as l10n from '@vscode/l10n';
import type { Model } from '../../../extension/protocol/agents';

/** Choices of the provider list that are not a provider's prefix. The colon keeps them apart from any that is. */
export const EDITOR = ':editor';
export const CHATGPT = ':chatgpt';
export const COMPATIBLE = ':compatible';
export const AS_TYPED = ':as-typed';

/** The usual ones come first, and are there before any server has answered. */
export function providerOptions(others: string[]) {
  const usual = [
    { value: 'anthropic', label: 'Anthropic' },
    { value: 'openai', label: 'OpenAI' },
    { value: 'gemini', label: 'Google Gemini' },
    { value: 'openhands', label: 'OpenHands' },
    { value: 'openrouter', label: 'OpenRouter' },
    { value: EDITOR, label: l10n.t('A model from VS Code (no key needed)') },
    { value: CHATGPT, label: l10n.t('ChatGPT subscription') },
    { value: COMPATIBLE, label: l10n.t('Ollama, LM Studio or another OpenAI-compatible server') },
    { value: AS_TYPED, label: l10n.t('Other: type provider/model') },
  ];
  const rest = [...new Set(others)].filter((name) => !usual.some(({ value }) => value === name));
  return [...usual, ...rest.map((name) => ({ value: name, label: name }))];
}

export function splitModel({ source, model, baseUrl }: Model): { provider: string; name: string } {
  if (source !== 'api') return { provider: source === 'editor' ? EDITOR : CHATGPT, name: model };
  const [prefix = '', name] = model.split(/\/(.*)/);
  if (!name) return { provider: AS_TYPED, name: model };
  return { provider: prefix === 'openai' && baseUrl ? COMPATIBLE : prefix, name };
}

export function joinModel(provider: string, typed: string): Pick<Model, 'source' | 'model'> {
  const name = typed.trim();
  if (provider === EDITOR || provider === CHATGPT)
    return { source: provider === EDITOR ? 'editor' : 'chatgpt', model: name };
  // A compatible server's own name for a model may itself begin with "openai/".
  if (provider === COMPATIBLE) return { source: 'api', model: `openai/${name}` };
  const isWhole = provider === AS_TYPED || (name.startsWith(`${provider}/`) && provider !== 'openrouter');
  return { source: 'api', model: isWhole ? name : `${provider}/${name}` };
}
