import type * as vscode from 'vscode';
import type { Shell } from '../../common/shell';
import { Checkouts } from '../checkouts';
import { editor } from './editor';

export function activateCheckouts(_context: vscode.ExtensionContext, _uses: { shell: Shell }): Checkouts {
  return new Checkouts(editor);
}
