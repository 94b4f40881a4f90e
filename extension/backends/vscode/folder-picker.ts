import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Backend } from '../backend';
import { RemoteFiles } from '../remote/files';
import { uriOf } from './files';

/** A folder on the backend's machine, or nothing if the user gives up. */
export function pickFolder(backend: Backend, start?: string): Promise<string | undefined> {
  return pick(backend, start, {
    title: l10n.t('Choose a Folder on {0}', backend.name),
    canSelectFolders: true,
    canSelectFiles: false,
  });
}

export function pickFile(backend: Backend): Promise<string | undefined> {
  return pick(backend, undefined, { title: l10n.t('Open a File on {0}', backend.name), canSelectFiles: true });
}

/** For a scheme of ours, the editor shows the dialog that it uses over Remote SSH. */
async function pick(
  backend: Backend,
  start: string | undefined,
  options: vscode.OpenDialogOptions,
): Promise<string | undefined> {
  const shell = await backend.shell();
  const from = start ?? (shell.local ? undefined : await new RemoteFiles(shell).userHome());
  const defaultUri = from === undefined ? undefined : shell.local ? vscode.Uri.file(from) : uriOf(backend, from);
  const [picked] = (await vscode.window.showOpenDialog({ ...options, defaultUri })) ?? [];
  if (!picked || shell.local) return picked?.fsPath;
  // The dialog has a button that leads to this machine's files.
  return picked.scheme === defaultUri?.scheme ? picked.path.replace(/(?<=.)\/$/, '') : undefined;
}
