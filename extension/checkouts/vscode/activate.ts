import type * as vscode from 'vscode';
import type { Shell } from '../../common/shell';
import type { Checkouts } from '../checkouts';

export function activateCheckouts(_context: vscode.ExtensionContext, _uses: { shell: Shell }): Checkouts {
  return undefined as never;
}
