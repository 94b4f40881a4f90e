import type * as vscode from 'vscode';
import type { Backends } from '../../backends/backends';
import type { Shell } from '../../common/shell';
import type { Agents } from '../agents';

export function activateAgents(_context: vscode.ExtensionContext, _uses: { shell: Shell; backends: Backends }): Agents {
  return undefined as never;
}
