import * as vscode from 'vscode';
import { installPreset } from '../../../agents/acp/install';
import { findPreset } from '../../../agents/acp/presets';
import { findProfile } from '../../../agents/profiles/profiles';
import type { Backend } from '../../../backends/backend';
import { newFolder } from '../../../backends/vscode/folder-picker';
import type { Work } from '../../../common/work';
import type { Conversation } from '../../../conversations/conversation';
import { onboardingChannel } from '../../../protocol/onboarding';
import type { Services } from '../../services';
import type { Page } from '../page';

interface Occasion {
  backend: Backend;
  failed?: Conversation;
  close: () => void;
}

export function serveOnboarding(
  page: Page,
  { agents, conversations }: Services,
  { backend, failed, close }: Occasion,
): void {
  const running = new Map<string, AbortController>();

  async function show(conversation: Conversation): Promise<void> {
    close();
    await vscode.commands.executeCommand('agentCanvas.open', conversation.id);
  }

  page.serve(onboardingChannel, (view) => {
    function begin(step: 'connect' | 'download'): Work {
      running.get(step)?.abort();
      const cancellation = new AbortController();
      running.set(step, cancellation);
      return { signal: cancellation.signal, report: (message) => void view.progress.asEvent(step, message) };
    }

    return {
      connect: async () => (await backend.connect(begin('connect'))).version,
      async download(agent) {
        const work = begin('download');
        const profile = findProfile(await agents.registry.read(), agent);
        const preset = findPreset(profile?.preset);
        if (preset && !profile?.command) await installPreset(preset, await backend.shell(), work);
      },
      cancel: (step) => running.get(step)?.abort(),
      async sayHello(agent, prompt) {
        const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? (await newFolder());
        const conversation = await conversations.start({ prompt, agent, folder, where: 'folder' });
        await agents.profiles.makeDefault(agent);
        await show(conversation);
      },
      async revive() {
        if (!failed) return;
        await failed.resume();
        await show(failed);
      },
    };
  });
}
