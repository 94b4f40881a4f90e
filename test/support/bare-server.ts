import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { execa } from 'execa';
import defaults from '../../config/defaults.json';
import { userEnvironment } from '../../extension/backends/managed/environment';
import { Install } from '../../extension/backends/managed/install';
import { QUIET } from '../../extension/backends/server/settings';
import { LocalShell } from '../../extension/common/local-shell';
import { runPath, scratchFolder } from './scratch';

export const serverInstall = async (version?: string) =>
  Install.of({ home: new LocalShell().home, root: runPath('ROOT'), env: await userEnvironment(), source: { version } });

export const oldestInstall = () => serverInstall(defaults.server.minimumVersion);

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** An Agent Server as somebody would start it by hand, with a home of its own. `wrapper` goes before its command. */
export async function startBareServer(install: Install, wrapper: string[] = []) {
  const [home, port, key] = [scratchFolder('remote'), await freePort(), 'bare-server-test-key'];
  const [program, ...args] = [
    ...wrapper,
    install.python,
    '-m',
    'openhands.agent_server',
    '--host',
    '127.0.0.1',
    '--port',
    String(port),
  ];
  const child = execa(program, args, {
    cwd: home,
    env: {
      ...QUIET,
      HOME: home,
      AGENT_CANVAS_HOME: undefined,
      EXTENSIONS_PATH: home,
      OH_SESSION_API_KEYS_0: key,
      OH_SECRET_KEY: key,
      OH_ENABLE_VSCODE: 'false',
      COLUMNS: '200',
    },
    stdin: 'ignore',
    all: true,
    reject: false,
    killDescendants: true,
  });
  const listening = new Promise((resolve) =>
    child.all.on('data', (text) => String(text).includes('Uvicorn running') && resolve(undefined)),
  );
  await Promise.race([listening, child.then(({ all }) => Promise.reject(new Error(`The server ended: ${all}`)))]);
  const stop = async () => {
    child.kill();
    await child;
  };
  return { url: `http://127.0.0.1:${port}`, port, key, home, stop };
}
