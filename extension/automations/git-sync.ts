import { setTimeout as sleep } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import { hideSecret } from '../common/mask';
import type { GitSync, GitSyncStatus } from '../protocol/automations';
import type { ServiceApi } from './service/api';

const POLL_MS = 300;
const PATIENCE_MS = 120_000;

interface StatusRecord {
  enabled: boolean;
  repo_url: string;
  branch: string;
  path: string;
  encryption_enabled: boolean;
  interval_seconds: number;
  last_synced_at: string | null;
  last_error: string | null;
  last_error_at: string | null;
  dirty_count: number;
  sync_in_progress: boolean;
}

/** The service's own sync of its automations with a git repository. */
export class GitSyncing {
  constructor(private readonly api: ServiceApi) {}

  async status(): Promise<GitSyncStatus> {
    const status = await this.read();
    return {
      enabled: status.enabled,
      repository: status.repo_url,
      branch: status.branch,
      folder: status.path,
      everyMinutes: status.interval_seconds / 60,
      encrypted: status.encryption_enabled,
      unsynced: status.dirty_count,
      syncedAt: status.last_synced_at ? Date.parse(status.last_synced_at) : undefined,
      error: status.last_error ?? undefined,
    };
  }

  /** A repository that cannot be reached is refused. */
  async configure({ enabled, repository, branch, folder, everyMinutes }: GitSync): Promise<void> {
    const refuse = (message: string) => new CanvasError('git-sync', message);
    const url = repository.trim();
    if (enabled && !url) throw refuse(l10n.t('Give the URL of the repository.'));
    if (/^https?:\/\/[^/]*@/i.test(url))
      throw refuse(l10n.t('Leave the credentials out of the URL, and set an access token.'));
    const body = { enabled, repo_url: url, branch, path: folder, interval_seconds: Math.round(everyMinutes * 60) };
    const check = enabled && (await this.api.client.post<{ ok: boolean; detail?: string }>('/v1/git-sync/check', body));
    if (check && !check.ok) throw refuse(l10n.t('The repository cannot be reached: {0}', check.detail ?? ''));
    await this.api.client.put('/v1/git-sync/config', body);
  }

  /** An empty value removes it. */
  async setSecret(name: 'token' | 'encryption_key', value: string): Promise<void> {
    hideSecret(value.trim());
    await this.api.client.put('/v1/git-sync/config', { [name]: value });
  }

  /** The service syncs in the background. This waits for that to end, well or badly, and `status` tells which. */
  async syncNow(): Promise<void> {
    const stamp = (status: StatusRecord) => `${status.last_synced_at} ${status.last_error_at}`;
    const before = stamp(await this.read());
    await this.api.client.post('/v1/git-sync/sync');
    for (const giveUp = Date.now() + PATIENCE_MS; Date.now() < giveUp; await sleep(POLL_MS)) {
      const status = await this.read();
      if (!status.sync_in_progress && stamp(status) !== before) return;
    }
    throw new CanvasError('git-sync', l10n.t('The sync is taking long. It goes on in the background.'));
  }

  private read(): Promise<StatusRecord> {
    return this.api.client.get('/v1/git-sync/status');
  }
}
