import { HttpError } from '@openhands/typescript-client/client/http-client';
import { AgentServerClient } from '@openhands/typescript-client/clients';
import { hideSecret } from '../../common/mask';
import type { AutomationService, UploadOptions } from '../backend';
import type { Address } from './address';
import { explain, guarded } from './failures';

const UPLOAD_TIMEOUT_MS = 60_000;

export function automationServiceAt({ url, key }: Address, backend: string, webhookOrigin?: string): AutomationService {
  hideSecret(key);
  const host = `${url}/api/automation`;
  const service: AutomationService = {
    origin: url,
    webhookOrigin,
    client: new AgentServerClient({ host, apiKey: key }),
    async upload<T>(path: string, body: Uint8Array, options: UploadOptions) {
      // oxlint-disable-next-line no-restricted-globals -- The typed client sends only JSON and forms.
      const response = await fetch(`${host}${path}?${new URLSearchParams(options.params).toString()}`, {
        method: 'POST',
        headers: { ...options.headers, 'Content-Type': options.contentType, 'X-Session-API-Key': key },
        body,
        signal: AbortSignal.timeout(UPLOAD_TIMEOUT_MS),
      });
      if (response.ok) return (await response.json()) as T;
      throw new HttpError(response.status, response.statusText, await response.json().catch(() => undefined));
    },
  };
  return guarded(service, (error) => explain(error, backend));
}
