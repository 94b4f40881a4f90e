import defaults from '../../../config/defaults.json';
import { automationEnvironment, baseConfig, SERVER_ENVIRONMENT } from '../server/settings';

export interface HostSecrets {
  key: string;
  encryptionKey: string;
  storeKey: string;
  port: number;
  automationPort: number;
}

export interface HostLayout {
  /** The Agent Canvas folder there. */
  home: string;
  /** The services' own folder. */
  folder: string;
  python: string;
  /** Where systemd looks for the user's units. */
  units: string;
  /** The PATH of a login there. */
  path: string;
}

export const UNITS = ['agent-canvas-server.service', 'agent-canvas-automation.service'] as const;

/** Every file of the two services, by its path. */
export function hostFiles(
  { home, folder, python, units, path }: HostLayout,
  secrets: HostSecrets,
  serverScript: string,
): Record<string, string> {
  const { key, port, automationPort } = secrets;
  const config = {
    ...baseConfig(key, secrets.encryptionKey),
    conversation_worktree_root: `${folder}/worktrees`,
    max_concurrent_runs: defaults.limits.concurrentRuns,
  };
  const server = {
    ...SERVER_ENVIRONMENT,
    PATH: path,
    AGENT_CANVAS_HOME: home,
    OH_PERSISTENCE_DIR: `${folder}/settings`,
    OPENHANDS_AGENT_SERVER_CONFIG_PATH: `${folder}/config.json`,
  };
  const automation = automationEnvironment({
    folder,
    database: `${folder}/automations.db`,
    runs: `${folder}/runs`,
    server: { url: `http://127.0.0.1:${port}`, key },
    own: { url: `http://127.0.0.1:${automationPort}`, key },
    storeKey: secrets.storeKey,
  });
  // The server would start without its configuration, and then let anybody in.
  const unit = (name: string, program: string, listen: number) => `[Unit]
Description=Agent Canvas ${name}
AssertFileNotEmpty=${folder}/config.json

[Service]
WorkingDirectory=${folder}
EnvironmentFile=${folder}/${name}.env
ExecStart=${python} ${program} --host 127.0.0.1 --port ${listen}
Restart=always
RestartSec=2
TimeoutStopSec=10

[Install]
WantedBy=default.target
`;
  return {
    [`${folder}/config.json`]: JSON.stringify(config),
    [`${folder}/server.py`]: serverScript,
    [`${folder}/server.env`]: environmentFile(server),
    [`${folder}/automation.env`]: environmentFile({ ...automation, PATH: path }),
    [`${units}/${UNITS[0]}`]: unit('server', `${folder}/server.py`, port),
    [`${units}/${UNITS[1]}`]: unit('automation', '-m uvicorn openhands.automation.app:app', automationPort),
  };
}

function environmentFile(variables: Record<string, string>): string {
  return Object.entries(variables)
    .map(([name, value]) => `${name}="${value.replaceAll(/["\\`$]/g, '\\$&')}"\n`)
    .join('');
}
