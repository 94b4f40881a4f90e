import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { json } from 'node:stream/consumers';
import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import { CanvasError } from '../../common/errors';
import { log } from '../../common/log';
import { cleanUrl } from '../typed';

const TIMEOUT_MS = 3000;

/** Ollama gives `null` while it has no model. */
const Listing = v.object({ data: v.nullable(v.array(v.object({ id: v.string() })), []) });

/** Asks servers such as Ollama and LM Studio, which list their models as OpenAI does. */
export async function findLocalModels(addresses: string[]): Promise<{ baseUrl: string; models: string[] }[]> {
  const urls = addresses.flatMap((address) => cleanUrl(address) ?? []);
  const answers = await Promise.all(urls.map(async (baseUrl) => ({ baseUrl, models: await modelsAt(baseUrl) })));
  const found = answers.flatMap(({ baseUrl, models }) => (models?.length ? [{ baseUrl, models }] : []));
  if (found.length) return found;
  const empty = answers.find(({ models }) => models);
  const message = empty
    ? l10n.t('The server at {0} has no model yet. Download one there first.', empty.baseUrl)
    : l10n.t('No model server answered at {0}. Start Ollama, or the server of LM Studio.', urls.join(', '));
  throw new CanvasError('no-local-model', message);
}

async function modelsAt(baseUrl: string): Promise<string[] | undefined> {
  try {
    const { get } = /^https:/i.test(baseUrl) ? https : http;
    const request = get(`${baseUrl}/models`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    return v.parse(Listing, await json(response)).data.map(({ id }) => id);
  } catch (error) {
    log.debug(`No models at ${baseUrl}`, error);
    return undefined;
  }
}
