import * as l10n from '@vscode/l10n';
import { stat } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import { CanvasError } from '../../common/errors';
import { readJsonc } from '../../common/jsonc';
import { sha256 } from '../../common/keys';
import type { Shell } from '../../common/shell';

type Environment = Record<string, string | undefined>;

const Config = v.object({ currentContext: v.optional(v.string()) });
const Context = v.object({ Endpoints: v.object({ docker: v.object({ Host: v.string() }) }) });

/** The engine's socket, chosen as the docker command would: `DOCKER_HOST`, the current context, the usual places. */
export async function findSocket(shell: Shell, env: Environment): Promise<string> {
  if (process.platform === 'win32') {
    const message = l10n.t(
      'Containers see folders at their own paths, which Windows cannot do. Open the folder in WSL.',
    );
    throw new CanvasError('no-engine', message);
  }
  const host = env.DOCKER_HOST?.trim() || (await contextHost(shell, env));
  if (host?.startsWith('unix://')) return host.slice('unix://'.length);
  if (host) {
    const message = l10n.t(
      'The container engine at {0} is not a socket of this machine, so it may not see your folders. Choose a local one, or add that machine as an SSH backend.',
      host,
    );
    throw new CanvasError('no-engine', message);
  }
  for (const path of usualSockets(env)) if ((await stat(path).catch(() => undefined))?.isSocket()) return path;
  throw noEngine(l10n.t('Neither Docker nor Podman is running.'));
}

export function noEngine(why: string): CanvasError {
  const advice = l10n.t('Start Docker, or for Podman run “systemctl --user enable --now podman.socket”.');
  const fix = { label: l10n.t('Get Docker'), command: 'vscode.open', args: ['https://docs.docker.com/get-docker/'] };
  return new CanvasError('no-engine', `${why} ${advice}`, { fix });
}

async function contextHost(shell: Shell, env: Environment): Promise<string | undefined> {
  const folder = env.DOCKER_CONFIG || join(env.HOME ?? homedir(), '.docker');
  const read = async <T>(schema: v.GenericSchema<unknown, T>, ...parts: string[]) => {
    const file = join(folder, ...parts);
    const bytes = await shell.readFile(file);
    return bytes && readJsonc(file, bytes, schema);
  };
  const name = env.DOCKER_CONTEXT || (await read(Config, 'config.json'))?.currentContext;
  if (!name || name === 'default') return undefined;
  const context = await read(Context, 'contexts', 'meta', sha256(name), 'meta.json');
  if (context) return context.Endpoints.docker.Host;
  throw new CanvasError(
    'no-engine',
    l10n.t('Docker has no context “{0}”. Choose one with “docker context use”.', name),
  );
}

function usualSockets(env: Environment): string[] {
  const runtime = env.XDG_RUNTIME_DIR ?? `/run/user/${process.getuid?.()}`;
  return [
    '/var/run/docker.sock',
    join(env.HOME ?? homedir(), '.docker', 'run', 'docker.sock'),
    join(runtime, 'docker.sock'),
    join(runtime, 'podman', 'podman.sock'),
    '/run/podman/podman.sock',
    join(tmpdir(), 'podman', 'podman-machine-default-api.sock'),
  ];
}
