import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import { nameWrongOption } from '../schema';

/** A model in the server's own terms. */
export interface Llm {
  model: string;
  api_key?: string;
  base_url?: string;
  [option: string]: unknown;
}

/** Has the server ask for one token. Throws `key-refused`, `model-unreachable` or `model-failed`. */
export async function checkLlm(server: Server, llm: Llm): Promise<void> {
  const { valid, error } = await server.client.profiles
    .validateProfile('check', { llm: { ...llm, stream: false } })
    .catch(nameWrongOption);
  if (valid) return;
  const detail = (error?.message ?? '').replace(/^(litellm\.\w+: |\w+Error: |\w+Exception - )+/, '');
  // Gemini refuses a key with status 400.
  if (error?.type === 'LLMAuthenticationError' || detail.includes('API_KEY_INVALID')) {
    throw new CanvasError('key-refused', l10n.t('The provider refused the key: {0}', detail));
  }
  if (/connection error|cannot connect|connection refused/i.test(detail)) {
    const message = l10n.t('{0} could not be reached: {1}', llm.base_url ?? llm.model, detail);
    throw new CanvasError('model-unreachable', message);
  }
  throw new CanvasError('model-failed', l10n.t('{0} did not answer: {1}', llm.model, detail));
}
