import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { confirm } from '../../../backends/vscode/prompts';
import { withProgress } from '../../../common/vscode/commands';
import { addonsChannel, type AddonKind } from '../../../protocol/customization';
import type { Services } from '../../services';
import type { Page } from '../page';
import { foldersOn } from './places';
import { showText } from '../texts';

export function serveAddons(page: Page, { backends, customization }: Services): void {
  async function on(backend: string, kind: AddonKind) {
    const server = await backends.get(backend).connect();
    const all = customization.addons(server);
    return { addons: all[kind], plugins: all.plugins, folder: foldersOn(server)[0] };
  }

  page.serve(addonsChannel, () => ({
    async list(backend, kind) {
      const { addons, folder } = await on(backend, kind);
      return addons.list(folder);
    },
    install: (backend, kind, source) =>
      withProgress(l10n.t('Installing…'), async ({ signal }) => {
        const { addons } = await on(backend, kind);
        return (await addons.install(source, signal)).name;
      }),
    installFromCatalogue: async (backend, kind, name) =>
      (await (await on(backend, kind)).addons.installFromCatalogue(name)).name,
    update: async (backend, kind, name) => (await on(backend, kind)).addons.update(name),
    setEnabled: async (backend, kind, addon, enabled) => (await on(backend, kind)).addons.setEnabled(addon, enabled),
    async uninstall(backend, kind, name) {
      await confirm(
        l10n.t('Uninstall {0}?', name),
        l10n.t('Its installed copy is deleted from the backend.'),
        l10n.t('Uninstall'),
      );
      await (await on(backend, kind)).addons.uninstall(name);
    },
    async view(backend, kind, addon) {
      const { addons, folder } = await on(backend, kind);
      await showText(`${addon.name}.md`, await addons.text(addon, folder));
    },
    async useInChat(backend, kind, addon) {
      const { plugins } = await on(backend, kind);
      const task = kind === 'skills' ? { prompt: `/${addon.name} ` } : { plugins: [await plugins.sourceOf(addon)] };
      await vscode.commands.executeCommand('agentCanvas.newConversation', { ...task, backend });
    },
  }));
}
