import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { confirm } from '../../../backends/vscode/prompts';
import { withProgress } from '../../../common/vscode/commands';
import { Apps } from '../../../customization/apps/apps';
import { appsChannel, type App } from '../../../protocol/apps';
import type { Services } from '../../services';
import { showText } from '../texts';
import type { Page } from '../page';
import { closeApp } from './panel';

export function serveApps(page: Page, { backends }: Services): void {
  const on = async (backend: string) => new Apps(await backends.get(backend).connect());

  page.serve(appsChannel, () => ({
    list: async (backend) => (await on(backend)).list(),
    install: (backend, source) =>
      withProgress(l10n.t('Installing…'), async ({ signal }) => {
        const apps = await on(backend);
        return (await apps.install(source, signal)).name;
      }),
    showLog: async (backend, name) => showText(`${name}.log`, await (await on(backend)).serviceLog(name)),
    open: async (backend, name, path) => vscode.commands.executeCommand('agentCanvas.openApp', { backend, name, path }),
    async setEnabled(backend, name, enabled) {
      const apps = await on(backend);
      if (enabled) await askForTrust(await apps.get(name), backends.get(backend).name);
      else closeApp(backend, name);
      await apps.setEnabled(name, enabled);
    },
    async update(backend, name) {
      closeApp(backend, name);
      await (await on(backend)).update(name);
    },
    async uninstall(backend, name) {
      await confirm(
        l10n.t('Uninstall {0}?', name),
        l10n.t('The data that it saved stays on the backend.'),
        l10n.t('Uninstall'),
      );
      closeApp(backend, name);
      await (await on(backend)).uninstall(name);
    },
    async setRunning(backend, name, running) {
      const apps = await on(backend);
      await (running ? apps.startService(name) : apps.stopService(name));
    },
  }));
}

function askForTrust({ title, source, revision, service }: App, backend: string): Promise<void> {
  const detail = [
    l10n.t('It can run commands, read files and control conversations on “{0}”, without asking you.', backend),
    l10n.t('From: {0}', revision ? `${source} (${revision.slice(0, 10)})` : source),
    ...(service ? [l10n.t('Its service runs: {0}', service.command)] : []),
  ];
  return confirm(l10n.t('Do you trust the app {0}?', title), detail.join('\n\n'), l10n.t('Trust and Enable'));
}
