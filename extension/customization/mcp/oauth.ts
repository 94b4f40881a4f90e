import { setTimeout as sleep } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';

/** The longest that the server waits. */
const SIGN_IN_SECONDS = 120;
const POLL_MS = 300;

/**
 * Shows the user the provider's page, which ends at `callback`, an address on the backend's loopback.
 * Where the browser cannot get there, resolves to the address that it ended on. `done` aborts when it no longer matters.
 */
export type Browser = (page: string, callback: string, done: AbortSignal) => Promise<string | undefined>;

type Outcome = { tools: string[]; state: unknown } | { error: string };

export async function signIn(
  { client: { mcp } }: Server,
  name: string,
  server: object,
  browser: Browser,
  signal?: AbortSignal,
): Promise<Outcome> {
  const {
    job_id: job,
    ok,
    error,
    authorization_url: page,
  } = await mcp.startOAuth({ name, server, timeout: SIGN_IN_SECONDS } as never);
  if (!ok || !job) return { error: error ?? '' };
  if (page && !/^https?:\/\//i.test(page)) return { error: l10n.t('Its sign-in page is not a web address.') };

  const done = new AbortController();
  const waiting = AbortSignal.any([done.signal, ...(signal ? [signal] : [])]);
  const visit = async (url: string) => {
    const ended = await browser(url, new URL(url).searchParams.get('redirect_uri') ?? '', waiting);
    if (ended) await mcp.submitOAuthCallback(job, { callback_url: ended.trim() });
  };
  let visiting: Promise<void> | undefined;
  try {
    for (;;) {
      const status = await mcp.getOAuthStatus(job);
      if (status.status === 'succeeded') return { tools: status.tools ?? [], state: status.oauth_state };
      if (status.status === 'failed') {
        return { error: status.error_kind === 'timeout' ? l10n.t('It took over two minutes.') : (status.error ?? '') };
      }
      // The server says that it is ready a moment before it listens, so the pause comes first.
      await sleep(POLL_MS);
      waiting.throwIfAborted();
      if (page && status.callback_ready) visiting ??= visit(page).catch((cause: unknown) => done.abort(cause));
    }
  } finally {
    done.abort();
  }
}
