import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import { mask } from '../../common/mask';
import type { AppRequest } from '../../protocol/apps';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
/** `X-Expose-Secrets` above all must not pass. */
const HEADERS = /^(accept|cache-control|content-type)$/i;
/** Routes that answer with a secret, a key or a token. */
const KEY_ROUTES = /^\/api\/(settings\/secrets\/.|auth\b|init\b|vscode\b|conversations\/[^/]+\/(vscode|credential))/;
const NOWHERE = 'http://server.invalid';

/** Makes an app's request with the backend's key, which the app never sees. */
export async function relay({ client }: Server, request: AppRequest): Promise<unknown> {
  const method = METHODS.find((known) => known === (request.method ?? 'GET').toUpperCase());
  const url = URL.parse(request.path, NOWHERE);
  const route = decodeURIComponent(url?.pathname ?? '');
  const isServerRoute =
    request.path.startsWith('/') &&
    url?.origin === NOWHERE &&
    /^\/(api\/|server_info$|health$|alive$|ready$)/.test(route);
  if (!method || !isServerRoute || (KEY_ROUTES.test(route) && method !== 'DELETE')) {
    throw new CanvasError('http-403', l10n.t('An app may not call {0}.', route));
  }
  const answer = await client.request({
    method,
    path: url.pathname + url.search,
    headers: Object.fromEntries(Object.entries(request.headers ?? {}).filter(([name]) => HEADERS.test(name))),
    body: request.form ? toFormData(request.form) : request.body,
  });
  return answer && JSON.parse(mask(JSON.stringify(answer)));
}

function toFormData(parts: NonNullable<AppRequest['form']>): FormData {
  const form = new FormData();
  for (const { name, value, file } of parts) {
    if (file === undefined) form.append(name, value);
    else form.append(name, new Blob([Buffer.from(value, 'base64')]), file);
  }
  return form;
}
