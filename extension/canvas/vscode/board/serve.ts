import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { coalesce } from '../../../common/coalesce';
import { glanceOf } from '../../../conversations/glance';
import { declareWinner, runTest } from '../../../conversations/race';
import { boardChannel, type Card } from '../../../protocol/board';
import type { Summary } from '../../../protocol/conversation';
import type { Services } from '../../services';
import type { Page } from '../page';
import { launch, launchChoices } from './launch';

const REST_MS = 100;

export function serveBoard(page: Page, services: Services, panel: vscode.WebviewPanel): void {
  const { conversations, backends } = services;
  const changed = new Set<string>();
  let watched = false;
  let tests = new AbortController();

  function cardOf(summary: Summary): Card {
    const backend = backends.all().find(({ id }) => id === summary.backend);
    return {
      ...summary,
      backendName: backend?.kind === 'managed' ? undefined : backend?.name,
      glance: summary.request && glanceOf(conversations.get(summary.id).detail.request),
      overlaps: conversations.overlaps.of(summary.id),
    };
  }

  const view = page.serve(boardChannel, () => ({
    watch: async () => {
      await conversations.loaded;
      watched = true;
      return conversations.summaries().map(cardOf);
    },
    act: (action, id, position) =>
      void vscode.commands.executeCommand(
        `agentCanvas.${action}`,
        id,
        position === undefined ? undefined : { position },
      ),
    answer: (id, request, allow) => conversations.get(id).answer(request, { allow }),
    reply: (id, text) => conversations.get(id).send({ text }),
    search: (text) => conversations.search(text),
    choices: () => launchChoices(services),
    launch: (wanted) => launch(services, wanted),
    test: (id, command) => runTest(conversations.get(id), command, tests.signal),
    cancelTests: () => {
      tests.abort();
      tests = new AbortController();
    },
    compare: async (left, right) => {
      await vscode.commands.executeCommand('agentCanvas.compare', left, right);
    },
    declareWinner: (id) => declareWinner(conversations, conversations.get(id)),
  }));

  const flush = coalesce('Updating the board', async () => {
    if (!panel.visible || changed.size === 0) return;
    const ids = [...changed];
    changed.clear();
    const cards = ids.flatMap((id) => conversations.summary(id) ?? []).map(cardOf);
    void view.update.asEvent(
      cards,
      ids.filter((id) => !conversations.summary(id)),
    );
    await sleep(REST_MS);
  });
  const touch = (id: string) => watched && changed.add(id) && flush();
  page.add(conversations.onDidChange(({ id }) => touch(id)));
  page.add(conversations.overlaps.onDidChange(touch));
  for (const event of [services.agents.onDidChange, vscode.workspace.onDidChangeWorkspaceFolders])
    page.add(event(() => void view.choicesChanged.asEvent()));
  page.add(panel.onDidChangeViewState(flush));
  page.add({ dispose: () => tests.abort() });
}
