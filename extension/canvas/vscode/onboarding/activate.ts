import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { findProfile } from '../../../agents/profiles/profiles';
import { inBackground } from '../../../common/log';
import { command } from '../../../common/vscode/commands';
import type { OnboardingStart } from '../../../protocol/onboarding';
import type { Services } from '../../services';
import { serveAgentSettings } from '../agent-settings/serve';
import { Page } from '../page';
import { serveOnboarding } from './serve';

export function activateOnboarding(context: vscode.ExtensionContext, services: Services): void {
  const { agents, backends, conversations } = services;
  let open: vscode.WebviewPanel | undefined;

  /** With a conversation, it ends by resuming that one in place of saying hello. */
  async function setUp(agent?: unknown, conversation?: unknown): Promise<void> {
    if (open && typeof agent !== 'string' && !conversation) return open.reveal();
    await Promise.all([backends.loaded, conversations.loaded]);
    const failed = typeof conversation === 'string' ? conversations.get(conversation) : undefined;
    // A container ends with its conversation, so keys for one are tried on this machine.
    const backend = failed && failed.backend.kind !== 'container' ? failed.backend : backends.managed;
    const name = failed?.summary.agent ?? agent;
    const start: OnboardingStart = {
      agent: typeof name === 'string' ? findProfile(await agents.registry.read(), name)?.id : undefined,
      backend: { id: backend.id, name: backend.name },
      failed: failed && { title: failed.summary.title, model: failed.summary.model },
      folder: vscode.workspace.workspaceFolders?.[0]?.name,
    };

    open?.dispose();
    // The user leaves the tab to fetch a key, and what was typed must still be there.
    const options = { retainContextWhenHidden: true };
    const title = l10n.t('Set Up Agent Canvas');
    const panel = vscode.window.createWebviewPanel('agentCanvas.onboarding', title, vscode.ViewColumn.Active, options);
    open = panel;
    panel.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png');
    const page = new Page(panel.webview, context.extensionUri);
    serveAgentSettings(page, services, (id) => backends.get(id).connect());
    serveOnboarding(page, services, { backend, failed, close: () => panel.dispose() });
    page.load('onboarding', start);
    panel.onDidDispose(() => {
      page.dispose();
      if (open === panel) open = undefined;
    });
  }

  /** The walkthrough ticks its first step by this. */
  const tellEditor = async () => {
    const isReady = (await agents.list()).some(({ ready }) => ready);
    await vscode.commands.executeCommand('setContext', 'agentCanvas.agentReady', isReady);
  };
  const update = () => inBackground('Looking for an agent that is ready', tellEditor());
  update();
  context.subscriptions.push(command('setUp', setUp), agents.onDidChange(update));
}
