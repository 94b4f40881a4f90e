import * as vscode from 'vscode';

/** Reads `agentCanvas.<name>`. The manifest gives every setting its type and default. */
export function setting<T>(name: string): T {
  return vscode.workspace.getConfiguration('agentCanvas').get<T>(name) as T;
}

/** Tells one workspace from another, for what is stored for each. */
export const workspaceKey = () => String(vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri);
