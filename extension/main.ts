import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { activateAgents } from './agents/vscode/activate';
import { createApi, type AgentCanvas } from './api';
import { activateAutomations } from './automations/vscode/activate';
import { activateBackends } from './backends/vscode/activate';
import { activateApps } from './canvas/vscode/apps/activate';
import { activateChat } from './canvas/vscode/chat/activate';
import { activateInspection } from './canvas/vscode/customization/activate';
import { activateMaintenance } from './canvas/vscode/maintenance';
import { activateOnboarding } from './canvas/vscode/onboarding/activate';
import { activatePanel } from './canvas/vscode/panel';
import { activateCheckouts } from './checkouts/vscode/activate';
import { LocalShell } from './common/local-shell';
import { logTo } from './common/log';
import { command } from './common/vscode/commands';
import { activateConversations } from './conversations/vscode/activate';
import { activateReview } from './conversations/vscode/review/activate';
import { activateCustomization } from './customization/vscode/activate';

/** Wires the features together. Nothing here waits for the disk or a server. */
export function activate(context: vscode.ExtensionContext): AgentCanvas {
  if (vscode.l10n.bundle) l10n.config({ contents: vscode.l10n.bundle });
  const output = vscode.window.createOutputChannel('Agent Canvas', { log: true });
  logTo(output);
  context.subscriptions.push(
    { dispose: () => logTo(undefined) },
    output,
    command('showLog', () => output.show()),
  );

  const shell = new LocalShell();
  const backends = activateBackends(context, { shell });
  const customization = activateCustomization(context, { shell, backends });
  const agents = activateAgents(context, { shell, backends });
  const checkouts = activateCheckouts(context, { shell });
  const conversations = activateConversations(context, { shell, backends, customization, agents, checkouts });
  const automations = activateAutomations(context, { shell, backends, agents, conversations });
  const services = { backends, customization, agents, checkouts, conversations, automations };

  activateReview(context, services, shell);
  activateChat(context, services);
  activateOnboarding(context, services);
  activateApps(context, services);
  activateInspection(context, services);
  context.subscriptions.push(
    activatePanel(context.extensionUri, services),
    activateMaintenance(context.secrets, services),
  );

  return createApi(services, {
    folder: () => vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
    show: async (id) => vscode.commands.executeCommand('agentCanvas.open', id),
  });
}
