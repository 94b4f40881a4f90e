import * as l10n from '@vscode/l10n';
import { CloudClient, DeviceFlowError } from '@openhands/typescript-client/clients';
import { CanvasError, hasCode } from '../../common/errors';
import { hideSecret } from '../../common/mask';
import { cleanUrl, isPlainHttp } from '../remote/input';
import { explain, guarded } from '../server/failures';

export interface Login {
  url: string;
  key?: string;
  organisation?: string;
}

export function requireEncrypted(url: string): string {
  if (!isPlainHttp(url)) return url;
  throw new CanvasError('plain-http', l10n.t('{0} is plain HTTP, so the key would travel unencrypted.', url));
}

export function signInAgain(): CanvasError {
  const fix = { label: l10n.t('Sign In'), command: 'agentCanvas.signInToCloud' };
  return new CanvasError('key-refused', l10n.t('Sign in to OpenHands Cloud to go on.'), { fix });
}

/** A client whose failures are `CanvasError`s. */
export function cloudClient({ url, key, organisation }: Login): CloudClient {
  if (key) hideSecret(key);
  const client = new CloudClient({ host: requireEncrypted(cleanUrl(url)), apiKey: key, orgId: organisation });
  return guarded(client, (failure) => {
    if (failure instanceof DeviceFlowError) {
      return new CanvasError('sign-in', l10n.t('The sign-in did not succeed: {0}', failure.message));
    }
    const error = explain(failure, 'OpenHands Cloud');
    return hasCode(error, 'http-401') ? signInAgain() : error;
  });
}

/** The OAuth device flow, which also works where the extension host has no browser. Gives an API key. */
export async function deviceSignIn(
  url: string,
  show: (code: string, page: string) => unknown,
  signal?: AbortSignal,
): Promise<string> {
  const client = cloudClient({ url });
  const grant = await client.startDeviceFlow();
  await show(grant.user_code, requireWebPage(grant.verification_uri_complete));
  const polling = client.pollForToken(grant.device_code, {
    interval: grant.interval,
    timeout: grant.expires_in * 1000,
    signal,
  });
  return (await polling.finally(() => signal?.throwIfAborted())).access_token;
}

/** The organisations that a key can act for, the current one first. */
export async function organisationsOf(login: Login) {
  const client = cloudClient(login);
  const [{ items, currentOrgId }, key] = await Promise.all([
    client.getOrganizations(),
    // Keys from before there were organisations have no such record.
    client
      .getCurrentApiKey()
      .catch((error: unknown) => (hasCode(error, 'http-400') ? undefined : Promise.reject(error))),
  ]);
  const usable = items.filter(({ id }) => !key?.org_id || id === key.org_id);
  return usable.sort((a, b) => Number(b.id === currentOrgId) - Number(a.id === currentOrgId));
}

/** Any other scheme would have the editor open a file or run a command. */
function requireWebPage(address: string): string {
  if (/^https?:$/.test(URL.parse(address)?.protocol ?? '')) return address;
  throw new CanvasError('sign-in', l10n.t('The sign-in page {0} is not a web address.', address));
}
