import { join } from 'node:path';
import * as vscode from 'vscode';
import { HOOKS_FILE } from '../../../customization/workspace/scan';
import { hooksChannel } from '../../../protocol/customization';
import type { Services } from '../../services';
import type { Page } from '../page';
import { showText } from '../texts';
import { foldersOn } from './places';

const EXAMPLE = { stop: [{ matcher: '*', hooks: [{ command: 'git diff --check' }] }] };

export function serveHooks(page: Page, { backends, conversations, customization: { workspace } }: Services): void {
  async function locate(backend: string, id?: string) {
    await conversations.loaded;
    const summary = id ? conversations.summary(id) : undefined;
    const server = await (summary ? conversations.get(summary.id).backend : backends.get(backend)).connect();
    return { server, places: summary ? [summary] : foldersOn(server).map((folder) => ({ folder, directory: folder })) };
  }

  page.serve(hooksChannel, () => ({
    async list(backend, conversation) {
      const { server, places } = await locate(backend, conversation);
      return Promise.all(
        places.map(async ({ folder, directory }) => ({
          folder,
          directory,
          editable: foldersOn(server).includes(directory),
          code: await workspace.find(server, { folder, directory }),
        })),
      );
    },
    setAllowed: (folder, digest, allowed) => workspace.setAllowed(folder, digest, allowed),
    async open(backend, conversation, root, file) {
      const { shell } = (await locate(backend, conversation)).server;
      const path = shell.path.join(root, file);
      if (shell.local) await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path));
      else await showText(shell.path.basename(file), (await shell.readFile(path))?.toString() ?? '');
    },
    async edit(folder) {
      const file = vscode.Uri.file(join(folder, HOOKS_FILE));
      const edit = new vscode.WorkspaceEdit();
      edit.createFile(file, { ignoreIfExists: true, contents: Buffer.from(`${JSON.stringify(EXAMPLE, null, 2)}\n`) });
      await vscode.workspace.applyEdit(edit);
      await vscode.window.showTextDocument(file);
    },
  }));
}
