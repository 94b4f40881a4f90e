import { aborted } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError, hasCode } from '../../common/errors';
import { inBackground } from '../../common/log';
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

  /** The server cannot be told to stop, so what arrives after a cancellation is removed again. */
  async install(source: Source, signal = new AbortController().signal): Promise<T> {
    signal.throwIfAborted();
    const installing = this.call<T>('POST', 'install', { ...source, force: false }).catch((cause: unknown) => {
      if (!hasCode(cause, 'http-409')) throw cause;
      const message = l10n.t('It is installed already. Use Update to fetch it again.');
      throw new CanvasError('already-installed', message, { cause });
    });
    await Promise.race([installing, aborted(signal, installing)]);
    if (!signal.aborted) return installing;
    const removing = installing.then(({ name }) => this.on(name, 'DELETE'));
    inBackground('Removing a cancelled install', removing);
    throw signal.reason;
  }

  async replace(source: Source): Promise<void> {
    await this.call('POST', 'install', { ...source, force: true });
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
