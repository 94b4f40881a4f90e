import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { chatGptStatus, signInToChatGpt } from '../../../agents/models/chatgpt';
import { findLocalModels } from '../../../agents/models/local';
import { modelFields } from '../../../agents/schema';
import { keyFields } from '../../../agents/store/definitions';
import { listEditorModels } from '../../../agents/vscode/editor-models';
import { confirm } from '../../../backends/vscode/prompts';
import { withProgress } from '../../../common/vscode/commands';
import { setting } from '../../../common/vscode/settings';
import type { ModelsHost } from '../../../protocol/agent-settings';
import type { Services } from '../../services';
import type { Connect } from './connect';

export function modelsHost({ agents }: Services, connect: Connect): ModelsHost {
  const { savedModels } = agents;
  return {
    async models() {
      const definitions = await agents.registry.read();
      const withKeys = <T extends { id: string }>(entry: T) => ({ ...entry, stored: keyFields(definitions, entry.id) });
      return { models: definitions.models.map(withKeys), connections: definitions.connections.map(withKeys) };
    },
    providers: async (backend) => (await connect(backend)).client.llm.getProviders(),
    async providerModels(backend, provider) {
      const { llm } = (await connect(backend)).client;
      const [verified, all] = await Promise.all([llm.getVerifiedModels(), llm.getModels(provider)]);
      return [...new Set([...(verified[provider] ?? []), ...all.map((model) => model.replace(`${provider}/`, ''))])];
    },
    modelFields: async (backend) => modelFields(await connect(backend)),
    editorModels: listEditorModels,
    localModels: () => findLocalModels(setting('localModelServers')),
    chatGpt: async (backend) => chatGptStatus(await connect(backend)),
    async signInToChatGpt(backend) {
      const server = await connect(backend);
      await withProgress(l10n.t('Sign in to ChatGPT'), ({ signal, report }) => {
        const show = async (code: string, url: string) => {
          report(l10n.t('Enter the code {0} at {1}. It is on your clipboard.', code, url));
          await vscode.env.clipboard.writeText(code);
          if (url.startsWith('https://')) void vscode.env.openExternal(vscode.Uri.parse(url));
        };
        return signInToChatGpt(server, show, signal);
      });
    },
    async signOutOfChatGpt(backend) {
      await (await connect(backend)).client.llm.logoutOpenAISubscription();
    },
    testModel: async (backend, draft) => savedModels.test(draft, await connect(backend)),
    saveModel: (draft) => savedModels.save(draft),
    saveConnection: (draft) => savedModels.saveConnection(draft),
    makeDefaultModel: (id) => savedModels.makeDefault(id),
    async deleteModel(id, name) {
      await confirm(l10n.t('Delete “{0}”?', name), l10n.t('Its key is deleted too.'), l10n.t('Delete'));
      await savedModels.delete(id);
    },
  };
}
