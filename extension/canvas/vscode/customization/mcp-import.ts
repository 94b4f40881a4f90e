import { dirname, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Server } from '../../../backends/backend';
import { CanvasError, isCancellation, messageOf } from '../../../common/errors';
import { LocalShell } from '../../../common/local-shell';
import { showError } from '../../../common/vscode/commands';
import { MCP_FILES, readMcpFile, type Question } from '../../../customization/mcp/import';
import { McpServers } from '../../../customization/mcp/servers';

/** Lets the user pick servers from the workspace's files, or from another file if it has none. Gives the names saved. */
export async function importMcpFiles(server: Server): Promise<string[]> {
  const servers = new McpServers(server);
  const [files, stored] = await Promise.all([findFiles(), servers.list()]);
  const taken = new Set(stored.map(({ draft }) => draft.name));
  const items = files.flatMap(({ path, folder, bytes }) => {
    const file = vscode.workspace.asRelativePath(path);
    try {
      return readMcpFile(file, bytes, { folder, local: server.shell.local, env: process.env }).map((found) => ({
        found,
        label: found.name,
        description: taken.has(found.name) ? l10n.t('{0} · replaces the saved server', file) : file,
        detail: found.summary,
        picked: !taken.has(found.name),
      }));
    } catch (error) {
      if (files.length === 1) throw error;
      void showError(error);
      return [];
    }
  });
  if (!items.length) throw new CanvasError('not-found', l10n.t('No MCP servers were found to import.'));

  const title = l10n.t('Import MCP servers. The backend will run these commands.');
  const saved: string[] = [];
  for (const { found } of (await vscode.window.showQuickPick(items, {
    title,
    canPickMany: true,
    ignoreFocusOut: true,
  })) ?? []) {
    try {
      const { draft, secrets } = await found.resolve((question) => ask(found.name, question));
      saved.push(await servers.save(draft, !taken.has(found.name), secrets));
    } catch (cause) {
      if (isCancellation(cause)) break;
      void showError(
        new CanvasError('bad-server', l10n.t('{0} was not imported: {1}', found.name, messageOf(cause)), { cause }),
      );
    }
  }
  return saved;
}

async function findFiles() {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const usual = await readExisting(
    folders.flatMap((folder) => MCP_FILES.map((file) => ({ folder, path: join(folder, file) }))),
  );
  if (usual.length) return usual;
  const title = l10n.t('The workspace has no {0}. Choose another file.', MCP_FILES.join(', '));
  const [picked] = (await vscode.window.showOpenDialog({ title, filters: { JSON: ['json', 'jsonc'] } })) ?? [];
  if (!picked) throw new vscode.CancellationError();
  return readExisting([{ path: picked.fsPath, folder: folders[0] ?? dirname(picked.fsPath) }]);
}

async function readExisting(files: { path: string; folder: string }[]) {
  const contents = await Promise.all(files.map(({ path }) => new LocalShell().readFile(path)));
  return files.flatMap((file, index) => (contents[index] ? [{ ...file, bytes: contents[index] }] : []));
}

async function ask(server: string, { id, description, options, password, default: value }: Question): Promise<string> {
  const prompt = { title: `${server}: ${description ?? id}`, ignoreFocusOut: true };
  const answer = await (options
    ? vscode.window.showQuickPick(options, prompt)
    : vscode.window.showInputBox({ ...prompt, password, value }));
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}
