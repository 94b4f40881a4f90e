import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { confirm } from '../../../backends/vscode/prompts';
import { withProgress } from '../../../common/vscode/commands';
import type { Browser } from '../../../customization/mcp/oauth';
import { mcpOffers } from '../../../customization/mcp/offers';
import { McpServers } from '../../../customization/mcp/servers';
import { mcpChannel } from '../../../protocol/mcp';
import type { Services } from '../../services';
import type { Page } from '../page';
import { importMcpFiles } from './mcp-import';

export function serveMcp(page: Page, { backends, customization }: Services): void {
  const connect = (backend: string) => backends.get(backend).connect();
  const on = async (backend: string) => new McpServers(await connect(backend));

  page.serve(mcpChannel, () => ({
    list: async (backend) => (await on(backend)).list(),
    offers: async () => mcpOffers((await customization.catalogue.index()).integrations),
    save: async (backend, draft, isNew) => (await on(backend)).save(draft, isNew),
    test: async (backend, name) => (await on(backend)).test(name),
    setEnabled: async (backend, name, enabled) => (await on(backend)).setEnabled(name, enabled),
    importFiles: async (backend) => importMcpFiles(await connect(backend)),
    async remove(backend, name) {
      await confirm(l10n.t('Remove {0}?', name), l10n.t('Its stored credentials are deleted too.'), l10n.t('Remove'));
      await (await on(backend)).remove(name);
    },
    async signIn(backend, name) {
      const server = await connect(backend);
      await withProgress(l10n.t('Signing in to {0} in your browser', name), ({ signal }) =>
        new McpServers(server).signIn(name, browser(server.shell.local), signal),
      );
    },
  }));
}

const browser =
  (isOnThisMachine: boolean): Browser =>
  async (page, callback, done) => {
    // Over SSH or in WSL this forwards the port. The provider was told the address already, so it must come out the same.
    const wanted = vscode.Uri.parse(callback);
    const forwarded = isOnThisMachine ? await vscode.env.asExternalUri(wanted) : undefined;
    const arrives =
      forwarded?.authority.replace('127.0.0.1', 'localhost') === wanted.authority.replace('127.0.0.1', 'localhost');
    if (!(await vscode.env.openExternal(vscode.Uri.parse(page)))) throw new vscode.CancellationError();
    if (arrives) return undefined;

    const asking = new vscode.CancellationTokenSource();
    done.addEventListener('abort', () => asking.cancel());
    const ended = await vscode.window.showInputBox(
      {
        prompt: l10n.t('After you sign in, the browser ends on a page that may not load. Paste its address here.'),
        placeHolder: `${callback}?code=…`,
        ignoreFocusOut: true,
        validateInput: (text) =>
          text.trim().startsWith(callback) ? undefined : l10n.t('It starts with {0}', callback),
      },
      asking.token,
    );
    if (ended === undefined) throw new vscode.CancellationError();
    return ended;
  };
