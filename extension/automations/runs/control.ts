import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError, hasCode } from '../../common/errors';
import { mask } from '../../common/mask';
import type { ServiceApi } from '../service/api';
import type { RunRecord } from '../service/records';

/** No route reads one run. */
export async function findRun(api: ServiceApi, automation: string, run: string): Promise<RunRecord> {
  for await (const record of api.runs(automation)) if (record.id === run) return record;
  throw new CanvasError('deleted', l10n.t('This run no longer exists.'));
}

/** What the run's program printed. The server holds it back until the program ends. */
export async function logOf(server: Server, { bash_command_id, error_detail }: RunRecord): Promise<string> {
  const search = { command_id__eq: bash_command_id ?? undefined, kind__eq: 'BashOutput' } as const;
  const { items } = bash_command_id ? await server.client.bash.searchEvents(search) : { items: [] };
  const output = items.flatMap((item) => ('order' in item ? [item.stdout, item.stderr] : []));
  return mask([...output, error_detail].filter(Boolean).join('\n')) || l10n.t('This run has no log.');
}

/** Stops a program that is not our runner, and the conversations that it tagged as the service's presets do. */
export async function stopForeign({ client }: Server, run: RunRecord): Promise<void> {
  if (run.bash_command_id) {
    await client.bash.stopCommand(run.bash_command_id).catch((error: unknown) => {
      if (!hasCode(error, 'http-404')) throw error;
    });
  }
  const { items } = await client.get<{ items: { id: string; tags?: Record<string, string> }[] }>(
    '/api/conversations/search',
    {
      params: { status: 'running' },
    },
  );
  const started = items.filter(({ id, tags }) => id === run.id || tags?.automationrunid === run.id);
  await Promise.all(started.map(({ id }) => client.conversations.interruptConversation(id)));
}
