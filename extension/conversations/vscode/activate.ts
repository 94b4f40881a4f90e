import type * as vscode from 'vscode';
import type { Agents } from '../../agents/agents';
import type { Backends } from '../../backends/backends';
import type { Checkouts } from '../../checkouts/checkouts';
import type { Shell } from '../../common/shell';
import type { Customization } from '../../customization/customization';
import type { Conversations } from '../conversations';

export function activateConversations(
  _context: vscode.ExtensionContext,
  _uses: { shell: Shell; backends: Backends; customization: Customization; agents: Agents; checkouts: Checkouts },
): Conversations {
  return undefined as never;
}
