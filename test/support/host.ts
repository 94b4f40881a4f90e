import * as vscode from 'vscode';
import type { AgentCanvas } from '../../extension/api';
import { name, publisher } from '../../package.json';
import { Repository } from './repository';

export const extension = vscode.extensions.getExtension<AgentCanvas>(`${publisher}.${name}`)!;

/** The public API of the extension under test. */
export const canvas = async () => extension.activate();

/** The repository that the editor has open. All host tests share it. */
export const workspace = new Repository(vscode.workspace.workspaceFolders![0]!.uri.fsPath);
