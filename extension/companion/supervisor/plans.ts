import { createHmac } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import defaults from '../../../config/defaults.json';
import type { Launch } from '../../backends/managed/control';
import { layoutOf } from '../../backends/managed/layout';
import type { Address } from '../../backends/server/address';
import { automationEnvironment, baseConfig, SERVER_ENVIRONMENT, storageIn } from '../../backends/server/settings';
import { sha256 } from '../../common/keys';
import type { Plan } from './service';

export async function serverPlan(launch: Launch, key: string, webhookUrl: string): Promise<Plan> {
  const layout = layoutOf(launch.home);
  const config = {
    ...baseConfig(key, launch.encryptionKey),
    ...storageIn(layout.server),
    preload_tools: false,
    max_concurrent_runs: defaults.limits.concurrentRuns,
    // With a small buffer or with retries, a listener that is slow would stall the agents.
    webhooks: [{ base_url: webhookUrl, event_buffer_size: 1000, flush_delay: 0.1, num_retries: 0 }],
  };
  const configPath = join(layout.server, 'config.json');
  const cleanUp = () => rm(configPath, { force: true });
  await cleanUp();
  await writeFile(configPath, JSON.stringify(config), { mode: 0o600 });
  // Without this folder, each new conversation would fetch the public skills.
  await mkdir(layout.catalogue, { recursive: true });
  const env = {
    ...SERVER_ENVIRONMENT,
    OPENHANDS_AGENT_SERVER_CONFIG_PATH: configPath,
    OH_PERSISTENCE_DIR: layout.settings,
    EXTENSIONS_PATH: layout.catalogue,
    AGENT_CANVAS_HOME: launch.home,
  };
  return { program: layout.script('lean.py'), env, cleanUp };
}

export async function automationPlan(launch: Launch, key: string, server: Address): Promise<Plan> {
  const { automation: folder, automationDatabase: database } = layoutOf(launch.home);
  const storeKey = createHmac('sha256', launch.encryptionKey).update('automation store').digest('hex');
  const runs = await runsFolder(folder);
  const env = automationEnvironment({
    folder,
    database,
    runs,
    server,
    storeKey,
    own: { url: 'http://127.0.0.1:{port}', key },
  });
  return { program: layoutOf(launch.home).script('automation.py'), env };
}

/** The service puts this path into shell commands without quoting it. */
async function runsFolder(folder: string): Promise<string> {
  const name = `agent-canvas-runs-${sha256(folder).slice(0, 12)}`;
  const runs = /^[\p{L}\p{N}_./:\\~@+-]+$/u.test(folder) ? join(folder, 'runs') : join(tmpdir(), name);
  await mkdir(runs, { recursive: true, mode: 0o700 });
  return runs;
}
