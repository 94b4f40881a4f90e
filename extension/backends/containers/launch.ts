import * as l10n from '@vscode/l10n';
import { AgentServerClient } from '@openhands/typescript-client/clients';
import { mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import defaults from '../../../config/defaults.json';
import { CanvasError, messageOf } from '../../common/errors';
import { newKey } from '../../common/keys';
import { log } from '../../common/log';
import { hideSecret } from '../../common/mask';
import type { Work } from '../../common/work';
import type { Engine } from './engine';
import { identityOf, type ContainerFiles, type ContainerRecord, type Run } from './files';
import { settingsFix, sharedFolders, type ContainerSettings } from './settings';
import { CONFIG_FILE, LABELS, LENT, SERVER_PORT, serverConfig, specOf } from './spec';

const PROBE_MS = 150;
const PROBE_SECONDS = 2;

/** Starts a new container, in place of any that is left, and waits for its server. A failure leaves none behind. */
export async function launch(
  engine: Engine,
  { files, record, settings }: { files: ContainerFiles; record: ContainerRecord; settings: ContainerSettings },
  work: Required<Work>,
): Promise<Run> {
  const { shell } = files;
  const mounts = [...sharedFolders(settings), ...record.mounts];
  await Promise.all(mounts.map(({ path }) => requireFolder(path)));
  const traits = await engine.traits();
  await engine.ensureImage(settings.image, work);
  work.report(l10n.t('Starting the container…'));
  await Promise.all([
    removeContainers(engine, files),
    ...LENT.map((path) => mkdir(join(shell.home, path), { recursive: true, mode: 0o700 })),
  ]);

  const key = newKey();
  hideSecret(record.encryptionKey);
  const config = join(files.boot, CONFIG_FILE);
  try {
    await shell.writeFile(config, JSON.stringify(serverConfig(key, record.encryptionKey)), 0o600);
    const mounted = await identityOf(record);
    const container = await engine.run(specOf(files, mounts, settings, traits));
    const url = await awaitServer(engine, container, work.signal);
    return { socket: engine.socket, container, url, key, mounted, idleSeconds: settings.idleMinutes * 60 };
  } catch (error) {
    await removeContainers(engine, files).catch((cause: unknown) => log.warn('Could not remove the container', cause));
    throw error;
  } finally {
    await shell.remove(config);
  }
}

async function removeContainers(engine: Engine, { id, shell }: ContainerFiles): Promise<void> {
  for (const [container, labels] of await engine.labelled(`${LABELS.id}=${id}`)) {
    if (labels[LABELS.home] === shell.home) await engine.remove(container);
  }
}

/** Podman would make a missing folder, and the agent would then work in an empty one. */
async function requireFolder(path: string): Promise<void> {
  await stat(path).catch((error: unknown) => {
    throw new CanvasError('no-mount', l10n.t('{0} cannot be given to the container: {1}', path, messageOf(error)));
  });
}

async function awaitServer(engine: Engine, container: string, signal: AbortSignal): Promise<string> {
  const seconds = defaults.limits.containerStartSeconds;
  const failure = async (what: string) =>
    new CanvasError('container-failed', `${what} ${await engine.lastLines(container)}`, { fix: settingsFix() });
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline;) {
    const running = await engine.running(container);
    if (!running) throw await failure(l10n.t('The container ended at once. Its entrypoint must be the Agent Server.'));
    const port = running.NetworkSettings.Ports?.[`${SERVER_PORT}/tcp`]?.[0]?.HostPort;
    if (!port) throw await failure(l10n.t('The container’s network cannot publish a port. Choose another.'));
    const url = `http://127.0.0.1:${port}`;
    const probe = new AgentServerClient({ host: url }).get('/ready', { timeoutSeconds: PROBE_SECONDS });
    const [{ status }] = await Promise.allSettled([probe]);
    if (status === 'fulfilled') return url;
    await sleep(PROBE_MS, undefined, { signal });
  }
  throw await failure(l10n.t('The server in the container did not answer within {0} s.', seconds));
}
