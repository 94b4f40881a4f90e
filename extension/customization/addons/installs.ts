import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError, hasCode } from '../../common/errors';
import { withoutUser, type Source } from './source';

/** A clone of a large repository outlasts the client's usual minute. */
const FETCH_SECONDS = 600;

export interface Installed {
  name: string;
  version: string;
  description: string;
  enabled: boolean;
  source: string;
  requested_ref?: string | null;
  resolved_ref: string | null;
  repo_path: string | null;
  install_path: string;
}

/** The server installs skills, plugins and apps through routes of one shape. */
export class Installs<T extends Installed = Installed> {
  constructor(
    private readonly server: Server,
    private readonly kind: 'skills' | 'plugins' | 'canvas-extensions',
  ) {}

  async list(): Promise<T[]> {
    const answer = await this.call<Record<string, T[]>>('GET', 'installed');
    return answer[this.kind.replace('-', '_')] ?? [];
  }

  async install(source: Source, force = false): Promise<T> {
    try {
      return await this.call<T>('POST', 'install', { ...source, force });
    } catch (cause) {
      if (force || !hasCode(cause, 'http-409')) throw cause;
      throw new CanvasError('already-installed', l10n.t('It is installed already. Use Update to fetch it again.'), {
        cause,
      });
    }
  }

  /** Calls a route of one installed item; `route` starts with a slash. */
  on<R = T>(name: string, method: Method, route = '', body?: unknown): Promise<R> {
    return this.call(method, `installed/${encodeURIComponent(name)}${route}`, body);
  }

  private call<R>(method: Method, route: string, body?: unknown): Promise<R> {
    const timeoutSeconds = method === 'POST' ? FETCH_SECONDS : undefined;
    return this.server.client.request<R>({ method, path: `/api/${this.kind}/${route}`, body, timeoutSeconds });
  }
}

type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

/** Where it came from, fit to show. */
export function originOf({ source, repo_path: folder }: Installed): string {
  return withoutUser(source) + (folder ? ` · ${folder}` : '');
}
