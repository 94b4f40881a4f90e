import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Backends } from '../../../backends/backends';
import { command } from '../../../common/vscode/commands';
import { Apps } from '../../../customization/apps/apps';
import type { Services } from '../../services';
import { openApp } from './panel';

interface PageOfApp {
  backend: string;
  name: string;
  path: string;
}

export function activateApps(context: vscode.ExtensionContext, { backends }: Services): void {
  context.subscriptions.push(
    command('openApp', async (given?: PageOfApp) => {
      const page = given ?? (await pickPage(backends));
      if (page) await openApp(context.extensionUri, backends.get(page.backend), page.name, page.path);
    }),
  );
}

async function pickPage(backends: Backends): Promise<PageOfApp | undefined> {
  const manage = { label: `$(gear) ${l10n.t('Manage apps')}`, page: undefined };
  const live = backends
    .all()
    .filter((backend) => backend === backends.managed || (backend.server && backend.kind !== 'cloud'));
  const lists = live.map(async (backend) =>
    (await new Apps(await backend.connect()).list())
      .filter(({ enabled }) => enabled)
      .flatMap(({ name, title, pages }) =>
        pages.map(({ path, title: label }) => ({
          label,
          description: `${title} · ${backend.name}`,
          page: { backend: backend.id, name, path },
        })),
      ),
  );
  const items = Promise.all(lists).then((found) => [...found.flat(), manage]);
  const picked = await vscode.window.showQuickPick(items, { placeHolder: l10n.t('Which page?') });
  if (picked === manage) await vscode.commands.executeCommand('agentCanvas.openSettings', 'apps');
  return picked?.page;
}
