import { readdir, rmdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { Backends } from '../../backends/backends';
import type { ManagedBackend } from '../../backends/managed/managed';
import type { Checkouts } from '../../checkouts/checkouts';
import { CanvasError } from '../../common/errors';
import { partsBelow } from '../../common/files';
import type { Work } from '../../common/work';

const holds = (folder: string, path: string) => partsBelow(folder, path) !== undefined;

/** `AGENT_CANVAS_HOME` can name any folder, including one that is not ours alone. */
export function refuseSharedHome(home: string, folders: string[]): void {
  const own = [homedir(), ...folders.filter((folder) => !holds(join(home, 'worktrees'), folder))].find((path) =>
    holds(home, path),
  );
  if (own) throw new CanvasError('shared-home', l10n.t('{0} also holds {1}, so it will not be emptied.', home, own));
}

/** Empties our folder on this machine. Gives the branches and folders on which work that had not landed was kept. */
export async function removeEverything(
  backends: Backends<ManagedBackend>,
  checkouts: Checkouts,
  { report }: Work = {},
): Promise<string[]> {
  const shell = await backends.managed.shell();
  report?.(l10n.t('Stopping the agents'));
  await backends.managed.stop();
  await backends.containers.removeAll();

  report?.(l10n.t('Saving work that has not landed'));
  const kept: string[] = [];
  for (const checkout of await checkouts.all(shell)) {
    const { keptOn } = await checkout.remove();
    if (keptOn) kept.push(isAbsolute(keptOn) ? keptOn : `${keptOn} (${checkout.folder})`);
  }

  report?.(l10n.t('Removing files'));
  // Work from a folder that is no repository has no branch to go to, and stays where it is.
  const stays = (path: string) => kept.some((place) => isAbsolute(place) && holds(path, place));
  for (const path of (await readdir(shell.home)).map((name) => join(shell.home, name))) {
    if (!stays(path)) await shell.remove(path);
  }
  await rmdir(shell.home).catch(() => {});
  return kept;
}
