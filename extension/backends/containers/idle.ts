import { AgentServerClient } from '@openhands/typescript-client/clients';
import { countActive } from '../server/activity';
import type { Run } from './files';

/** A turn that works or waits for an answer is never idle, however long it takes. */
export async function isServerIdle(run: Run): Promise<boolean> {
  const [info, active] = await Promise.all([
    new AgentServerClient({ host: run.url }).get<{ idle_time: number }>('/server_info'),
    countActive(run),
  ]);
  return active === 0 && info.idle_time >= run.idleSeconds;
}
