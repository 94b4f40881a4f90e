import type * as vscode from 'vscode';
import type { Services } from '../../services';

export function activateApps(_context: vscode.ExtensionContext, _services: Services): void {}
