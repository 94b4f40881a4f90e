import type { Server } from '../../backends/backend';
import { hasCode } from '../../common/errors';
import type { Conversation } from '../../conversations/conversation';
import type { ServiceApi } from '../service/api';
import type { RunRecord } from '../service/records';
import { Phase } from './phases';

/** The server gives its uptime in whole seconds. */
const SLACK_MS = 2000;

const starts = new WeakMap<Server, number>();

/** By the clock of the server's own machine, which also dates the runs. A restart makes a new `Server`. */
async function startOf(server: Server): Promise<number> {
  const known = starts.get(server);
  if (known) return known;
  const now = server.shell.local
    ? Date.now()
    : Number((await server.shell.run(['date', '+%s'])).stdout.toString()) * 1000;
  const start = now - (await server.client.get<{ uptime: number }>('/server_info')).uptime * 1000;
  starts.set(server, start);
  return start;
}

/** A runner is a command of the server. It is gone once the command has exited, or the server has restarted. */
export async function hasLostRunner(server: Server, { started_at, bash_command_id }: RunRecord): Promise<boolean> {
  if (started_at && Date.parse(started_at) < (await startOf(server)) - SLACK_MS) return true;
  if (!bash_command_id) return false;
  const search = {
    command_id__eq: bash_command_id,
    kind__eq: 'BashOutput',
    sort_order: 'TIMESTAMP_DESC',
    limit: 1,
  } as const;
  const [last] = (await server.client.bash.searchEvents(search)).items;
  return last !== undefined && 'exit_code' in last && typeof last.exit_code === 'number';
}

/** Ends a run that has no runner. Nobody would hold its agent to the time limit, so that is stopped too. */
export async function closeOrphan(
  api: ServiceApi,
  run: string,
  find: (id: string) => Promise<Conversation>,
): Promise<void> {
  const conversation = await find(run).catch((error: unknown) => {
    if (!hasCode(error, 'deleted', 'http-404')) throw error;
  });
  if (conversation?.summary.status === 'waiting') {
    await api.cancel(run, Phase.leftWaiting);
    return;
  }
  const error = 'The run was cut short: its runner crashed, or the server or the machine restarted.';
  if (await api.complete(run, { status: 'FAILED', error })) await conversation?.stop();
}
