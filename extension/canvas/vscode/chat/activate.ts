import type * as vscode from 'vscode';
import type { Services } from '../../services';

export function activateChat(_context: vscode.ExtensionContext, _services: Services): void {}
