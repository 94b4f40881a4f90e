import * as l10n from '@vscode/l10n';
import type { Backend } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import { partsBelow } from '../../common/files';
import type { Shell } from '../../common/shell';
import type { Scope } from '../../protocol/chat';
import type { Place } from '../../protocol/conversation';
import type { Services } from '../services';

/** Where the agent of a composer works, or will. */
export interface Site {
  backend: Backend;
  shell: Shell;
  directory: string;
  /** The user's folder, of which `directory` may be a copy. */
  folder: string;
  /** The agent is in a container, and what it wrote in `directory` must not run outside. */
  sandboxed: boolean;
}

export function backendOf({ backends, conversations }: Services, scope: Scope): Backend {
  return typeof scope === 'string' ? conversations.get(scope).backend : backends.get(scope.backend);
}

export async function siteOf(services: Services, scope: Scope): Promise<Site> {
  const backend = backendOf(services, scope);
  const {
    folder,
    directory = folder,
    place,
  }: { folder?: string; directory?: string; place?: Place } = typeof scope === 'string'
    ? services.conversations.get(scope).summary
    : scope;
  if (!folder || !directory) throw new CanvasError('no-folder', l10n.t('Choose a folder first.'));
  return { backend, shell: await backend.shell(), directory, folder, sandboxed: place === 'container' };
}

/** The path by which the agent finds a file of the user's, which may be in a copy of the folder. */
export function pathFor({ backend, directory, folder, sandboxed }: Site, file: string): string {
  const parts = partsBelow(directory, file) ?? partsBelow(folder, file);
  if (parts) return parts.join('/') || '.';
  if (backend.kind === 'managed' && !sandboxed) return file;
  throw new CanvasError('out-of-reach', l10n.t('The agent cannot reach {0}. Attach it with the paper clip.', file));
}

/** Reads a repository without taking its locks. Gives nothing where git fails. */
export async function readGit(
  { backend, shell, directory, sandboxed }: Site,
  ...args: string[]
): Promise<string | undefined> {
  // A container's agent writes its clone's git configuration, which can name programs: they must run inside.
  if (sandboxed && backend.kind !== 'container') return undefined;
  const machine = backend.kind === 'container' ? (await backend.connect()).shell : shell;
  const safely = ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false'];
  const { code, stdout } = await machine.run(['git', ...safely, '-C', directory, ...args]);
  return code === 0 ? stdout.toString() : undefined;
}
