import type * as vscode from 'vscode';
import { conversationCommand } from '../../../conversations/vscode/target';
import type { Services } from '../../services';
import { showText } from '../texts';
import { inspect } from './inspect';
import { reportMcpFailures } from './mcp-failures';

export function activateInspection(context: vscode.ExtensionContext, services: Services): void {
  context.subscriptions.push(
    reportMcpFailures(services),
    conversationCommand(services.conversations, 'inspect', async ({ backend, summary }) =>
      showText(`${summary.title}.md`, await inspect(services.customization, await backend.connect(), summary)),
    ),
  );
}
