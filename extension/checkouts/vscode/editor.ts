import path from 'node:path';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { CanvasError } from '../../common/errors';
import { partsBelow } from '../../common/files';
import { Lifetime } from '../../common/lifetime';
import { withoutLinks } from '../../common/vscode/commands';
import type { Editor } from '../editor';
import { allowSetUp, runSetUp } from './set-up';

/** The schemes of files on this machine and on a backend's. */
export const REAL_FILES = ['file', 'agent-canvas-fs'];

/** A file's path from a folder that holds it, with forward slashes. */
export function pathBelow(root: string, uri: vscode.Uri): string | undefined {
  return REAL_FILES.includes(uri.scheme) ? partsBelow(root, uri.fsPath)?.join('/') : undefined;
}

function unsavedBelow(root: string) {
  const documents = [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments];
  return documents.filter(({ isDirty, uri }) => isDirty && pathBelow(root, uri) !== undefined);
}

export const editor: Editor = {
  async save(root) {
    for (const document of unsavedBelow(root)) {
      if ((await document.save()) || !document.isDirty) continue;
      throw new CanvasError(
        'unsaved',
        l10n.t('{0} could not be saved. Save or revert it, and try again.', document.uri.fsPath),
      );
    }
  },

  unsaved: (root) => unsavedBelow(root).map(({ uri }) => pathBelow(root, uri)!),

  watch(root, file, changed) {
    const lifetime = new Lifetime();
    const report = (uri: vscode.Uri) => uri.path.includes('/.git/') || changed();
    for (const [folder, glob] of [
      [root, '**'],
      [path.dirname(file), path.basename(file)],
    ] as const) {
      const pattern = new vscode.RelativePattern(vscode.Uri.file(folder), glob);
      const watcher = lifetime.add(vscode.workspace.createFileSystemWatcher(pattern));
      for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) lifetime.add(event(report));
    }
    return lifetime;
  },

  allowSetUp,
  runSetUp,
  warn: (message) => void vscode.window.showWarningMessage(withoutLinks(message)),
};
