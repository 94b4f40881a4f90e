import * as vscode from 'vscode';

/** Reads `agentCanvas.<name>`. The manifest gives every setting its type and default. */
export function setting<T>(name: string): T {
  return vscode.workspace.getConfiguration('agentCanvas').get<T>(name) as T;
}
