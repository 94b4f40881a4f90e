import { join } from 'node:path';
import type { ContainerCreateOptions } from 'dockerode';
import type { Mount } from '../backend';
import { layoutOf } from '../managed/layout';
import { baseConfig, SERVER_ENVIRONMENT, storageIn } from '../server/settings';
import type { Traits } from './engine';
import type { ContainerFiles } from './files';
import type { ContainerSettings } from './settings';

export const LABELS = { home: 'agent-canvas.home', id: 'agent-canvas.id' };

/** Not the usual 8000, which a model or the agent's own dev server may want. */
export const SERVER_PORT = 41873;
/** Where the container sees its state folder. */
export const INSIDE = '/agent-canvas';
const BOOT = '/run/agent-canvas';
export const CONFIG_FILE = 'config.json';

/** Agents that were downloaded for Linux run in a Linux container too. */
export const sharesDownloads = process.platform === 'linux';

/** Our own programs and downloads, relative to the home. Being read-only, they cannot be poisoned for the next user. */
export const LENT = ['companions', layoutOf('').catalogue, ...(sharesDownloads ? [join('installs', 'agents')] : [])];

export function serverConfig(key: string, encryptionKey: string) {
  return {
    ...baseConfig(key, encryptionKey),
    ...storageIn(`${INSIDE}/server`),
    // The only server that can have held a lease is the one that this replaces.
    lease_ttl_seconds: 0,
  };
}

export function specOf(
  { id, shell, state, boot }: ContainerFiles,
  mounts: Mount[],
  settings: ContainerSettings,
  { isPodman, isRootless, hasSelinux, cpus }: Traits,
): ContainerCreateOptions {
  const bind = (Source: string, Target: string, ReadOnly: boolean) => ({
    Type: 'bind' as const,
    Source,
    Target,
    ReadOnly,
  });
  const env = {
    ...SERVER_ENVIRONMENT,
    HOME: `${INSIDE}/home`,
    USER: 'agent',
    AGENT_CANVAS_HOME: INSIDE,
    // Keys in the environment would show in every terminal, and to whoever inspects the container.
    OPENHANDS_AGENT_SERVER_CONFIG_PATH: `${BOOT}/${CONFIG_FILE}`,
    OH_PERSISTENCE_DIR: `${INSIDE}/server/settings`,
    OH_ENABLE_VSCODE: 'false',
    EXTENSIONS_PATH: layoutOf(INSIDE).catalogue,
  };
  const port = `${SERVER_PORT}/tcp`;
  const memory = Math.round(settings.memoryMegabytes * 2 ** 20);
  return {
    Image: settings.image,
    // With no --host, a server that has found no key listens only inside.
    Cmd: ['--port', String(SERVER_PORT)],
    // Rootless Docker maps root, and nobody else, to the user.
    User: isRootless && !isPodman ? '0:0' : `${process.getuid!()}:${process.getgid!()}`,
    WorkingDir: INSIDE,
    Env: Object.entries(env).map(([name, value]) => `${name}=${value}`),
    Labels: { [LABELS.home]: shell.home, [LABELS.id]: id },
    ExposedPorts: { [port]: {} },
    HostConfig: {
      Mounts: [
        bind(state, INSIDE, false),
        bind(boot, BOOT, true),
        ...LENT.map((path) => bind(join(shell.home, path), join(INSIDE, path), true)),
        ...mounts.map(({ path, readOnly }) => bind(path, path, readOnly)),
      ],
      PortBindings: { [port]: [{ HostIp: '127.0.0.1', HostPort: '' }] },
      NetworkMode: settings.network || undefined,
      UsernsMode: isRootless && isPodman ? 'keep-id' : undefined,
      CapDrop: ['ALL'],
      // The alternative under SELinux is to relabel the user's own files.
      SecurityOpt: ['no-new-privileges', ...(hasSelinux ? ['label=disable'] : [])],
      Memory: memory,
      MemorySwap: memory,
      NanoCpus: Math.round(Math.min(settings.cpus, cpus) * 1e9),
      PidsLimit: Math.ceil(settings.processes),
    },
  };
}
