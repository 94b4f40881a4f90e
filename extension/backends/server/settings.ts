import { join } from 'node:path';
import defaults from '../../../config/defaults.json';
import type { Address } from './address';

/** For every server that we start: it reports to nobody, and fetches nothing in order to start. */
export const QUIET = {
  DO_NOT_TRACK: '1',
  ANONYMIZED_TELEMETRY: 'false',
  LITELLM_LOCAL_MODEL_COST_MAP: 'True',
  OPENHANDS_SUPPRESS_BANNER: '1',
};

/** The server would try a dead agent's pipes again for 50 seconds, and a live agent must never get a prompt twice. */
export const SERVER_ENVIRONMENT = { ...QUIET, ACP_PROMPT_MAX_RETRIES: '0' };

/** What the configuration file of each of them holds. */
export const baseConfig = (key: string, encryptionKey: string) => ({
  session_api_keys: [key],
  secret_key: encryptionKey,
  bash_events_retention_seconds: defaults.limits.commandOutputDays * 86_400,
  enable_vscode: false,
});

export const storageIn = (folder: string) => ({
  conversations_path: join(folder, 'conversations'),
  workspace_path: join(folder, 'workspace'),
  conversation_worktree_root: join(folder, 'worktrees'),
  bash_events_dir: join(folder, 'bash-events'),
});

interface AutomationSetup {
  folder: string;
  database: string;
  /** Where runs are unpacked. */
  runs: string;
  server: Address;
  own: Address;
  /** Encrypts what automations store. */
  storeKey: string;
}

export function automationEnvironment(setup: AutomationSetup): Record<string, string> {
  return {
    ...QUIET,
    AUTOMATION_AGENT_SERVER_URL: setup.server.url,
    AUTOMATION_AGENT_SERVER_API_KEY: setup.server.key,
    AUTOMATION_BASE_URL: setup.own.url,
    AUTOMATION_LOCAL_API_KEY: setup.own.key,
    AUTOMATION_KV_SECRET: setup.storeKey,
    AUTOMATION_DB_URL: `sqlite+aiosqlite:///${setup.database}`,
    AUTOMATION_WORKSPACE_BASE: setup.runs,
    AUTOMATION_DISPATCHER_INTERVAL_SECONDS: '1',
    AUTOMATION_SCHEDULER_INTERVAL_SECONDS: '5',
    AUTOMATION_MAX_RUN_DURATION: String(defaults.limits.automationRunHours * 3600),
    LOG_LEVEL: 'WARNING',
    AUTOMATION_LOG_LEVEL: 'WARNING',
    FILE_STORE: 'local',
    LOCAL_STORAGE_PATH: `${setup.folder}/storage`,
  };
}
