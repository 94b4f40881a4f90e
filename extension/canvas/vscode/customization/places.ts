import * as vscode from 'vscode';
import type { Server } from '../../../backends/backend';

/** The open folders that a backend can see. */
export function foldersOn(server: Server): string[] {
  return server.shell.local ? (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath) : [];
}
