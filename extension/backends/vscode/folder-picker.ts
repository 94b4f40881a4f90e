import * as l10n from '@vscode/l10n';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Backend } from '../backend';
import { ContainerBackend } from '../containers/container-backend';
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

/** For a task that belongs to no project. It is the user's, so it lies outside the folder that we may empty. */
export async function newFolder(): Promise<string> {
  const parent = join(homedir(), 'agent-tasks');
  await mkdir(parent, { recursive: true });
  return mkdtemp(join(parent, 'task-'));
}

export function pickFile(backend: Backend): Promise<string | undefined> {
  return pick(backend, undefined, { title: l10n.t('Open a File on {0}', backend.name), canSelectFiles: true });
}

/** Where a terminal or a dialog starts, when nothing says otherwise. */
export async function firstFolder(backend: Backend): Promise<string> {
  if (backend instanceof ContainerBackend) return backend.folder;
  const shell = await backend.shell();
  return shell.local ? homedir() : new RemoteFiles(shell).userHome();
}

/** For a scheme of ours, the editor shows the dialog that it uses over Remote SSH. */
async function pick(
  backend: Backend,
  start: string | undefined,
  options: vscode.OpenDialogOptions,
): Promise<string | undefined> {
  const shell = await backend.shell();
  const from = start ?? (backend.kind === 'managed' ? undefined : await firstFolder(backend));
  const defaultUri = from === undefined ? undefined : shell.local ? vscode.Uri.file(from) : uriOf(backend, from);
  const [picked] = (await vscode.window.showOpenDialog({ ...options, defaultUri })) ?? [];
  if (!picked || shell.local) return picked?.fsPath;
  // The dialog has a button that leads to this machine's files.
  return picked.scheme === defaultUri?.scheme ? picked.path.replace(/(?<=.)\/$/, '') : undefined;
}
