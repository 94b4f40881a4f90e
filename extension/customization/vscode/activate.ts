import type * as vscode from 'vscode';
import type { Backends } from '../../backends/backends';
import type { Shell } from '../../common/shell';
import type { Customization } from '../customization';

export function activateCustomization(
  _context: vscode.ExtensionContext,
  _uses: { shell: Shell; backends: Backends },
): Customization {
  return undefined as never;
}
