import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { log } from '../../common/log';

const COALESCE_MS = 15;
/** A deletion is announced before it is carried out, and not again. */
const DELETION_MS = [500, 5000];

/** Turns the server's webhooks into batches of conversation ids, and gives the URL to post them to. */
export async function listenForWebhooks(
  key: () => string | undefined,
  announce: (ids: string[]) => void,
): Promise<string> {
  const pending = new Set<string>();
  const flush = () => {
    announce([...pending]);
    pending.clear();
  };
  const changed = (id: string) => {
    if (pending.size === 0) setTimeout(flush, COALESCE_MS);
    pending.add(id);
  };

  const receive = async (request: IncomingMessage) => {
    const hex = /^\/events\/(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/.exec(request.url ?? '');
    if (hex) {
      changed(hex.slice(1).join('-'));
      await once(request.resume(), 'end');
      return;
    }
    const { id, execution_status: status } = (await json(request)) as { id: string; execution_status: string };
    changed(id);
    if (status === 'deleting') for (const delay of DELETION_MS) setTimeout(changed, delay, id);
  };

  const listener = createServer((request, response) => {
    const expected = key();
    if (!expected || request.headers['x-session-api-key'] !== expected) return void response.writeHead(401).end();
    void receive(request)
      .catch((error: unknown) => log.warn('Could not read a webhook', error))
      .then(() => response.end());
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
}
