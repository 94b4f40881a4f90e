import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { layoutOf } from '../../backends/managed/layout';
import { hasCode } from '../../common/errors';
import { openWebhookDoor } from '../runner/webhook-door';
import { KeptPort } from './kept-port';

/** Opens the port that takes deliveries for automations, and gives its origin. */
export async function openDoor(home: string, serviceUrl: () => string): Promise<string> {
  const { automation, automationDatabase: database } = layoutOf(home);
  const kept = new KeptPort(join(automation, 'webhook-port'));
  const open = (port: number) =>
    openWebhookDoor({
      port,
      database,
      get serviceUrl() {
        return serviceUrl();
      },
    });
  const door = await open(await kept.read()).catch((error: unknown) =>
    hasCode(error, 'EADDRINUSE', 'EACCES') ? open(0) : Promise.reject(error),
  );
  const { port } = door.address() as AddressInfo;
  await kept.keep(port);
  return `http://127.0.0.1:${port}`;
}
