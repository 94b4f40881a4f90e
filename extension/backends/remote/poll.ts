import type { AgentServerClient } from '@openhands/typescript-client/clients';
import type { Disposable } from '../../common/lifetime';
import { log } from '../../common/log';

const POLL_MS = 2000;
const TIMEOUT_SECONDS = 20;
/** Each costs about 7 kB. */
const RECENT = 10;

interface Stamp {
  id: string;
  created_at: string;
  updated_at: string;
}

/**
 * Learns of changes on a server that cannot call us. While nothing happens, each round asks for a count and for one
 * conversation, however many there are. It stops when the server no longer answers at all.
 */
export function pollConversations(
  client: AgentServerClient,
  changed: (id: string | undefined) => void,
  failed: (error: unknown) => void,
): Disposable {
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  let seen: { count: number; time: number } | undefined;

  const ask = <T>(route: string, params = {}) =>
    client.get<T>(`/api/conversations/${route}`, { params, timeoutSeconds: TIMEOUT_SECONDS });
  const latest = async (limit: number) =>
    (await ask<{ items: Stamp[] }>('search', { limit, sort_order: 'UPDATED_AT_DESC' })).items;

  const look = async () => {
    const [count, [newest]] = await Promise.all([ask<number>('count'), latest(1)]);
    const before = seen;
    seen = { count, time: newest ? Date.parse(newest.updated_at) : 0 };
    // The first round cannot tell what happened since a listener read the list.
    if (count !== before?.count) return changed(undefined);
    if (seen.time === before.time) return;
    const updated = (await latest(RECENT)).filter((stamp) => Date.parse(stamp.updated_at) >= before.time);
    // With the same count, a new one means that another was deleted.
    const hasNew = updated.some((stamp) => Date.parse(stamp.created_at) > before.time);
    if (hasNew || updated.length === RECENT) changed(undefined);
    else for (const { id } of updated) changed(id);
  };
  const round = () =>
    look()
      .catch(async (error: unknown) => {
        if (isStopped) return;
        log.debug('Could not look for changed conversations', error);
        // The next round starts afresh, so that nothing is missed.
        seen = undefined;
        await client.get('/server_info', { timeoutSeconds: TIMEOUT_SECONDS });
      })
      .then(
        () => isStopped || (timer = setTimeout(() => void round(), POLL_MS).unref()),
        (error: unknown) => isStopped || failed(error),
      );

  void round();
  return {
    dispose() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
