import type * as vscode from 'vscode';
import type { Backends } from '../../backends/backends';
import type { Shell } from '../../common/shell';
import { Customization } from '../customization';

export function activateCustomization(
  _context: vscode.ExtensionContext,
  { shell }: { shell: Shell; backends: Backends },
): Customization {
  return new Customization(shell);
}
