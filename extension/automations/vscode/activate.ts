import * as vscode from 'vscode';
import type { Agents } from '../../agents/agents';
import type { Backends } from '../../backends/backends';
import { inBackground } from '../../common/log';
import type { Shell } from '../../common/shell';
import { withoutLinks } from '../../common/vscode/commands';
import type { Conversations } from '../../conversations/conversations';
import { Automations } from '../automations';
import { briefing } from '../proposals';
import { superviseLeftWaiting } from '../runs/left-waiting';
import { manageCommands } from './commands';
import { conversationLinks } from './from-conversations';
import { announce } from './news';
import { runCommands } from './run-commands';
import { automationsTree } from './tree';

export function activateAutomations(
  context: vscode.ExtensionContext,
  uses: { shell: Shell; backends: Backends; agents: Agents; conversations: Conversations },
): Automations {
  const { backends, conversations } = uses;
  const automations = new Automations({ ...uses, vault: context.secrets });
  conversations.brief((server) =>
    briefing(
      server,
      backends.all().find((backend) => backend.server === server),
    ),
  );
  context.subscriptions.push(
    automations,
    automationsTree(automations),
    automations.overview.onNews(announce),
    superviseLeftWaiting({
      conversations,
      limitOf: (id, run) => automations.limitLeftToUs(id, run),
      warn: (message) => void vscode.window.showWarningMessage(withoutLinks(message)),
    }),
    ...manageCommands(automations),
    ...runCommands(automations),
    ...conversationLinks(automations, conversations),
  );
  // A restart of the machine has ended the supervisor, and nothing else starts it.
  const resume = async () => (await backends.managed.hasEnabledAutomations()) && backends.managed.connect();
  inBackground('Resuming automations', resume());
  return automations;
}
