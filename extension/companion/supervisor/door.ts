import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { limits } from '../../../config/defaults.json';
import { sign } from '../../automations/signature';
import { layoutOf } from '../../backends/managed/layout';
import { hasCode } from '../../common/errors';
import { Refusal, sendJson } from '../../common/http';
import { isSameKey } from '../../common/keys';
import { log } from '../../common/log';
import { KeptPort } from './kept-port';

const DELIVERY = /^\/api\/automation\/v1\/events\/[\da-f-]{36}\/([a-z\d-]+)$/;
const SIGNATURE = 'x-hub-signature-256';
/** Percent-encoding makes three bytes of one. */
const LARGEST_BODY = 3 * limits.webhookBytes;

const tooLarge = () => new Refusal(413, `The event is too large. The limit is ${limits.webhookBytes} bytes of JSON.`);

/**
 * A loopback port that passes deliveries to the automation service, and nothing else, so it is safe to tunnel.
 * It also takes GitHub's default form encoding, which the service refuses. Gives its origin.
 */
export async function openDoor(home: string, serviceUrl: () => string): Promise<string> {
  const { automation, automationDatabase } = layoutOf(home);
  const server = createServer((incoming, response) => {
    deliver(incoming, serviceUrl, automationDatabase).then(
      ({ status, body }) => response.writeHead(status, { 'content-type': 'application/json' }).end(body),
      (error: unknown) => {
        if (error instanceof Refusal) return sendJson(response, error.status, { detail: error.message });
        log.warn('A delivery did not reach the automation service', error);
        return sendJson(response, 503, { detail: 'The automation service is not running.' });
      },
    );
  });
  const kept = new KeptPort(join(automation, 'webhook-port'));
  const listen = (port: number) => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(await kept.read()).catch((error: unknown) =>
    hasCode(error, 'EADDRINUSE', 'EACCES') ? listen(0) : Promise.reject(error),
  );
  const { port } = server.address() as AddressInfo;
  await kept.keep(port);
  return `http://127.0.0.1:${port}`;
}

async function deliver(incoming: IncomingMessage, serviceUrl: () => string, database: string) {
  const [path, source] = DELIVERY.exec(incoming.url?.split('?')[0] ?? '') ?? [];
  if (incoming.method !== 'POST' || !path || !source) throw new Refusal(404, 'This address takes only deliveries.');

  const headers: OutgoingHttpHeaders = Object.fromEntries(
    Object.entries(incoming.headers).filter(([name]) => !/^(host|connection|content-|transfer-|expect)/.test(name)),
  );
  let body = await readBody(incoming);
  if (body.subarray(0, 8).toString() === 'payload=') {
    const secret = await secretOf(source, database);
    if (!isSameKey(String(headers[SIGNATURE]), sign(body, secret))) throw new Refusal(401, 'Invalid signature');
    body = Buffer.from(new URLSearchParams(body.toString()).get('payload')!);
    headers[SIGNATURE] = sign(body, secret);
  }
  checkEvent(body);

  const outgoing = request(new URL(path, serviceUrl()), { method: 'POST', headers, agent: false }).end(body);
  // The service may refuse a delivery and hang up while its body is still being written.
  outgoing.on('error', (error) => log.debug('A delivery was cut off', error));
  const [reply] = (await once(outgoing, 'response')) as [IncomingMessage];
  return { status: reply.statusCode!, body: await buffer(reply) };
}

/** What is past the limit is read and dropped, since a sender that is cut off never sees the refusal. */
async function readBody(incoming: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    if ((size += chunk.length) <= LARGEST_BODY) chunks.push(chunk);
  }
  if (size > LARGEST_BODY) throw tooLarge();
  return Buffer.concat(chunks);
}

/**
 * The service hands an event to its run in one environment variable, which Linux limits to 128 KiB. Past that the run
 * hangs and leaves its keys in a temporary file. So the size that counts is that of Python's `json.dumps`.
 */
function checkEvent(body: Buffer): void {
  let json: string;
  try {
    json = JSON.stringify(JSON.parse(new TextDecoder().decode(body)));
  } catch {
    throw new Refusal(400, 'The body is not JSON.');
  }
  if (!json.startsWith('{')) throw new Refusal(400, 'The body must be a JSON object.');
  if (json.replace(/[,:]/g, ', ').replace(/[^ -~]/g, '\\u0000').length >= limits.webhookBytes) throw tooLarge();
}

/** No route gives a secret back, and a second copy could go stale. */
async function secretOf(source: string, file: string): Promise<string> {
  const { DatabaseSync } = await import('node:sqlite');
  const database = new DatabaseSync(file, { readOnly: true, timeout: 5000 });
  try {
    const row = database.prepare('SELECT webhook_secret FROM custom_webhooks WHERE source = ?').get(source);
    if (!row) throw new Refusal(404, `Unknown webhook source: ${source}`);
    return String(row.webhook_secret);
  } finally {
    database.close();
  }
}
