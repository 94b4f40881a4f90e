import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { showError, withProgress } from '../../../common/vscode/commands';
import { startRace } from '../../../conversations/race';
import type { Launch, LaunchChoices } from '../../../protocol/board';
import { folderName } from '../../../protocol/stages';
import type { Services } from '../../services';

/** The agents that are ready, OpenHands once for each model; the open folders, then those that were worked in. */
export async function launchChoices({ agents, backends, conversations }: Services): Promise<LaunchChoices> {
  const [listed, { models }] = await Promise.all([agents.list(), agents.registry.read(), conversations.loaded]);
  const contestants = listed
    .filter(({ ready }) => ready)
    .flatMap(({ name: agent, kind, model, backend }) => {
      const others = kind === 'openhands' && !backend ? models.filter(({ name }) => name !== model) : [];
      return [
        { agent, model: others.length > 0 ? model : undefined },
        ...others.map(({ name }) => ({ agent, model: name })),
      ];
    });

  const open = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => ({
    backend: backends.managed.id,
    folder: uri.fsPath,
  }));
  const used = conversations.summaries().sort((a, b) => b.updatedAt - a.updatedAt);
  const folders = new Map<string, LaunchChoices['folders'][number]>();
  for (const { backend: id, folder } of [...open, ...used]) {
    const found = backends.all().find((candidate) => candidate.id === id);
    const backend = found?.kind === 'container' ? backends.managed : found;
    if (!backend || backend.conversations) continue;
    const label = backend === backends.managed ? folderName(folder) : `${folderName(folder)} (${backend.name})`;
    folders.set(`${backend.id} ${folder}`, { backend: backend.id, folder, label });
  }
  return { agents: contestants, folders: [...folders.values()] };
}

export function launch({ conversations }: Services, { contestants, ...task }: Launch): Promise<string | undefined> {
  return withProgress(l10n.t('Starting'), async (work) => {
    if (contestants.length === 1) {
      await conversations.start({ ...task, ...contestants[0] }, {}, work);
      return undefined;
    }
    const { race, failures } = await startRace(conversations, task, contestants, work);
    for (const failure of failures) void showError(failure);
    return race;
  });
}
