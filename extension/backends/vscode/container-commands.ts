import * as l10n from '@vscode/l10n';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { CanvasError } from '../../common/errors';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { inBackground } from '../../common/log';
import { command, withoutLinks, withProgress } from '../../common/vscode/commands';
import type { Backends } from '../backends';
import { ContainerBackend } from '../containers/container-backend';
import { pickFolder } from './folder-picker';
import { ask, choose, confirm } from './prompts';
import { describe } from './tree';

/** Each command takes a backend's id, and asks when it has none. */
export function registerContainerCommands(backends: Backends): Disposable {
  const { containers } = backends;
  const on = (
    name: string,
    fits: (backend: ContainerBackend) => boolean,
    run: (backend: ContainerBackend) => unknown,
  ) =>
    command(name, async (id?: string) => {
      await backends.loaded;
      const items = (id ? [backends.get(id)] : backends.all())
        .filter((backend) => backend instanceof ContainerBackend)
        .filter(fits)
        .map((backend) => ({ label: backend.name, description: describe(backend), backend }));
      if (items.length === 0) throw new CanvasError('no-backend', l10n.t('There is no such container.'));
      return run((id ? items[0]! : await choose(l10n.t('Containers'), l10n.t('Which container?'), items)).backend);
    });
  const isProjects = ({ kind }: ContainerBackend) => kind === 'projects';

  return new Lifetime(
    command('addProjectsContainer', () => addProjects(backends)),
    on('startContainer', isProjects, (backend) => withProgress(backend.name, (work) => backend.connect(work))),
    on('stopContainer', ({ state }) => state.name !== 'stopped', stop),
    on('removeContainer', isProjects, async (backend) => {
      const detail = l10n.t(
        'Its conversations, and work in worktrees that has not landed, are deleted. The files in {0} stay.',
        backend.folder,
      );
      await confirm(l10n.t('Remove {0}?', backend.name), detail, l10n.t('Remove'));
      await containers.remove(backend);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('agentCanvas.container'))
        inBackground('Saving the settings', containers.settings());
    }),
  );
}

async function addProjects({ containers, managed }: Backends): Promise<void> {
  const folder = await pickFolder(managed);
  if (!folder) return;
  const title = l10n.t('A Container for {0}', folder);
  const name = await ask({ title, prompt: l10n.t('A name for it.'), value: basename(folder) }, (text) =>
    containers.cleanName(text),
  );
  await withProgress(name, (work) => containers.forProjects(name, folder, work));
  const message = l10n.t(
    '{0} is ready, and sees only {1}. Choose it as the backend of a new conversation.',
    name,
    folder,
  );
  void vscode.window.showInformationMessage(withoutLinks(message));
}

async function stop(backend: ContainerBackend): Promise<void> {
  const { countActive } = await import('../server/activity');
  // One that no longer answers is the one that most needs stopping.
  if (backend.server && (await countActive(backend.server.address, 3000).catch(() => 0)) > 0) {
    const detail = l10n.t('An agent is at work in it, and will be interrupted. Its files are kept.');
    await confirm(l10n.t('Stop {0}?', backend.name), detail, l10n.t('Stop'));
  }
  await backend.stop();
}
