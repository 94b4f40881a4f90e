import { mkdirSync, openSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { peerFolder, peerUv } from '../../../config/scripts/peer.mjs';
import { encryptionKey } from '../../../extension/backends/managed/encryption-key';
import { layoutOf } from '../../../extension/backends/managed/layout';
import { QUIET } from '../../../extension/backends/server/settings';
import { LocalShell } from '../../../extension/common/local-shell';
import { freePort, serverInstall } from '../../support/bare-server';
import { shared } from '../../support/lifecycle';
import { scriptedModel } from '../../support/model';
import { scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';
import { resultPath } from '../../support/workbench/window';
import { historyOnDisk } from '../support/history';
import { apiAt } from './side';

const KEY = 'bench-session-key';

/**
 * Its launcher starts both servers with `uvx`. This one runs them from our own install: the version is then the same,
 * the bytecode is compiled, and nothing is resolved.
 */
const uvx = (bin: string) => `#!/bin/sh
while [ "$1" = --from ] || [ "$1" = --with ]; do shift 2; done
program=$1; shift
exec '${bin}'/"$program" "$@"
`;

/** For a server on Agent Canvas's data: no telemetry, and the same skills and encryption key as ours has. */
export async function serverEnvironment() {
  const shell = new LocalShell();
  const { catalogue } = layoutOf(shell.home);
  mkdirSync(catalogue, { recursive: true });
  return { ...QUIET, OH_ENABLE_VSCODE: 'false', OH_SECRET_KEY: await encryptionKey(shell), EXTENSIONS_PATH: catalogue };
}

/** Agent Canvas's own launcher, and all that it starts. */
class CanvasStack {
  readonly address: { url: string; key: string };
  readonly api;
  private launcher?: ResultPromise;

  constructor(private readonly env: Record<string, string>) {
    this.address = { url: `http://127.0.0.1:${env.PORT}`, key: KEY };
    this.api = apiAt(this.address);
  }

  get pid(): number {
    return this.launcher!.pid!;
  }

  /** Resolves once its address answers for the server, at once if it is running. */
  async start(): Promise<void> {
    const log = openSync(resultPath('agent-canvas.log'), 'a');
    this.launcher ??= execa('node', [join(peerFolder, 'package/bin/agent-canvas.mjs')], {
      env: this.env,
      stdio: ['ignore', log, log],
      reject: false,
    });
    await until(() => this.api('GET', '/server_info'), 'Agent Canvas', 180_000);
  }

  async automationsReady(): Promise<void> {
    await until(() => this.api('GET', '/api/automation/v1'), 'its automation service', 180_000);
  }

  async stop(): Promise<void> {
    this.launcher?.kill();
    await this.launcher;
    this.launcher = undefined;
  }
}

/** Running, with the history and with the scripted model as its agent's. */
export const canvasStack = shared(
  async () => {
    await historyOnDisk();
    const tools = scratchFolder('tools');
    writeFileSync(join(tools, 'uvx'), uvx(dirname((await serverInstall()).python)), { mode: 0o755 });
    mkdirSync(dirname(resultPath('any')), { recursive: true });
    const stack = new CanvasStack({
      ...(await serverEnvironment()),
      ...peerUv,
      UV_OFFLINE: '1',
      VITE_DO_NOT_TRACK: '1',
      PATH: [tools, process.env.PATH].join(delimiter),
      LOCAL_BACKEND_API_KEY: KEY,
      PORT: String(await freePort()),
    });
    await stack.start();

    const { api } = stack;
    await api('POST', '/api/profiles/scripted', { llm: (await scriptedModel()).llm, include_secrets: true });
    await api('POST', '/api/profiles/scripted/activate');
    await api('POST', '/api/agent-profiles/default', { agent_kind: 'openhands', llm_profile_ref: 'scripted' });
    const { profile } = await api<{ profile: { id: string } }>('GET', '/api/agent-profiles/default');
    await api('POST', `/api/agent-profiles/${profile.id}/activate`);
    await api('PATCH', '/api/settings', {
      misc_settings_diff: { app_preferences: { user_consents_to_analytics: false } },
    });
    return stack;
  },
  (stack) => stack.stop(),
);
