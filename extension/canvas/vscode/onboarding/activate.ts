import type * as vscode from 'vscode';
import type { Services } from '../../services';

export function activateOnboarding(_context: vscode.ExtensionContext, _services: Services): void {}
