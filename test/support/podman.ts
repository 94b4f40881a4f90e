import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { createBackends } from '../../extension/backends/create';
import { LocalShell } from '../../extension/common/local-shell';
import { serverInstall } from './bare-server';
import { features } from './conversations';
import { cleanUps, shared } from './lifecycle';
import { imageArchive } from './prepare/container-image';
import { runPath, scratchFolder, scratchHome } from './scratch';
import { until } from './until';

const IMAGE = 'localhost/agent-server:test';

const CONFIG = `[containers]
default_ulimits=["nofile=4096:4096","nproc=4096:4096"]
netns="slirp4netns"
[engine]
cgroup_manager="cgroupfs"
events_logger="file"
`;

const prefixOf = (program: string) => dirname(dirname(realpathSync(program)));

/**
 * Real Podman, with a socket and storage of the suite's own. The image holds a shell and git, and starts the server.
 * The server and Node are lent to it as read-only `folders`, since copying their gigabyte would take a minute.
 */
export const sharedPodman = shared(
  async () => {
    const folder = scratchFolder('podman');
    const [socket, config, registries] = ['socket', 'containers.conf', 'registries.conf'].map((name) =>
      join(folder, name),
    );
    writeFileSync(config, CONFIG);
    writeFileSync(registries, '[[registry]]\nlocation="127.0.0.1"\ninsecure=true\n');
    const places = ['root', 'runroot', 'tmpdir'].map((name) => `--${name}=${join(folder, name)}`);
    const env = { CONTAINERS_CONF: config, CONTAINERS_REGISTRIES_CONF: registries };
    const run = (...args: string[]) => execa('podman', [...places, ...args], { env, stdin: 'ignore' });

    const install = await serverInstall();
    const node = prefixOf(await which('node'));
    const changes = [
      `ENTRYPOINT ${JSON.stringify([install.python, '-m', 'openhands.agent_server'])}`,
      `ENV PATH=${node}/bin:/usr/bin`,
      'ENV LANG=C.UTF-8',
      'ENV OH_PRELOAD_TOOLS=false',
      // By this the runner finds what a suite left behind.
      `ENV AGENT_CANVAS_TEST_RUN=${runPath('RUN')}`,
    ];
    await run('import', ...changes.map((change) => `--change=${change}`), imageArchive(), IMAGE);
    const service = run('system', 'service', '--time=0', `unix://${socket}`);
    service.catch(() => {});
    await until(() => existsSync(socket), 'Podman to listen');

    const lent = [install.folder, prefixOf(install.python), node, join(runPath('ROOT'), 'test', 'support')];
    const settings = { image: IMAGE, folders: Object.fromEntries(lent.map((path) => [path, 'read'])) };
    return { socket, run, service, settings, lent, command: ['podman', ...places], env };
  },
  async ({ run, service }) => {
    await run('rm', '--all', '--force', '--time=0');
    service.kill();
    await service.catch(() => {});
  },
);

/** A window whose containers go to the suite's Podman. `settings` is read at each start, so a test may change it. */
export async function containerWindow({ home = scratchHome(), settings = {} as Record<string, unknown> } = {}) {
  const podman = await sharedPodman();
  const shell = new LocalShell(home);
  const backends = createBackends({
    shell,
    root: runPath('ROOT'),
    env: { ...process.env, DOCKER_HOST: `unix://${podman.socket}` },
    containerSettings: () => ({
      ...podman.settings,
      ...settings,
      folders: { ...podman.settings.folders, ...(settings.folders as object) },
    }),
  });
  cleanUps.suite.add(() => backends.dispose());
  const window = await features({ backends, shell });
  const close = () => window.close().then(() => backends.dispose());
  return { ...window, home, settings, podman, close };
}
