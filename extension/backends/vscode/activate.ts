import type * as vscode from 'vscode';
import type { Shell } from '../../common/shell';
import type { Backends } from '../backends';

export function activateBackends(_context: vscode.ExtensionContext, _uses: { shell: Shell }): Backends {
  return undefined as never;
}
