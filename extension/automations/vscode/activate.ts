import type * as vscode from 'vscode';
import type { Agents } from '../../agents/agents';
import type { Backends } from '../../backends/backends';
import type { Shell } from '../../common/shell';
import type { Conversations } from '../../conversations/conversations';
import type { Automations } from '../automations';

export function activateAutomations(
  _context: vscode.ExtensionContext,
  _uses: { shell: Shell; backends: Backends; agents: Agents; conversations: Conversations },
): Automations {
  return undefined as never;
}
