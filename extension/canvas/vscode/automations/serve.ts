import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { PREVIEWED_RUNS } from '../../../automations/automations';
import { GitSyncing } from '../../../automations/git-sync';
import { Timetable } from '../../../automations/schedule';
import { builtInTemplates } from '../../../automations/templates/built-in';
import { offered } from '../../../automations/templates/catalogue';
import { inWords } from '../../../automations/trigger';
import { pickFolder } from '../../../backends/vscode/folder-picker';
import { withProgress } from '../../../common/vscode/commands';
import { automationCommands, automationsChannel, type AutomationDraft } from '../../../protocol/automations';
import type { Services } from '../../services';
import { toProblem, type Page } from '../page';
import { useCatalogue } from './use-catalogue';

const BLANK: AutomationDraft = { name: '', task: { prompt: '' }, trigger: { cron: '0 9 * * 1-5' } };

export function serveAutomations(page: Page, services: Services): void {
  const { automations, agents, backends, customization } = services;
  const { overview, forms } = automations;
  const { language } = vscode.env;
  const folders = () => vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  const isNew = (token: string) => token.startsWith('new-');
  const syncing = async (backend: string) => new GitSyncing((await automations.site(backend)).api);

  page.serve(automationsChannel, (view) => {
    page.add(overview.onDidChange(() => void view.changed.asEvent()));
    return {
      dashboard: async () => ({
        automations: await automations.list(language),
        backends: backends
          .all()
          .filter(({ conversations }) => !conversations)
          .map(({ id, name, kind }) => {
            const failure = overview.failures.get(id);
            return { id, name, local: kind === 'managed', problem: failure ? toProblem(failure) : undefined };
          }),
      }),
      refresh: overview.refresh,
      choices: async () => ({ agents: (await agents.list()).map(({ name }) => name), folders: folders() }),
      templates: builtInTemplates,
      catalogue: async () => offered((await customization.catalogue.index()).automations),
      useCatalogue: (entry, values, backend) => useCatalogue(services, entry, values, backend),
      form: async (token) => {
        const draft = forms.get(token) ?? (isNew(token) ? BLANK : (await automations.detail(token)).draft);
        const isHere = isNew(token) && backends.get(draft.task.backend) === backends.managed;
        return isHere ? { ...draft, task: { ...draft.task, folder: draft.task.folder ?? folders()[0] } } : draft;
      },
      keepForm: (token, draft) => (draft ? void forms.set(token, draft) : void forms.delete(token)),
      preview: async (schedule) => {
        const timetable = new Timetable(schedule);
        const { cron, timezone } = timetable;
        return { words: await inWords({ cron, timezone }, language), timezone, next: timetable.next(PREVIEWED_RUNS) };
      },
      pickFolder: (backend) => pickFolder(backends.get(backend)),
      save: (token, draft) =>
        withProgress(l10n.t('Saving the automation'), async (work) => {
          const id = isNew(token) ? (await automations.create(draft, work)).id : token;
          if (!isNew(token)) await automations.update(id, draft, work);
          forms.delete(token);
          return id;
        }),
      detail: (id) => automations.detail(id),
      runs: async (id, count) => {
        const runs = await automations.runs(id, count + 1);
        return { runs: runs.slice(0, count), more: runs.length > count };
      },
      command: (name, target) => {
        if (automationCommands.includes(name))
          void vscode.commands.executeCommand(`agentCanvas.${name}`, target ?? undefined);
      },
      sendTestEvent: async (id, body) => (await automations.webhook(id)).deliver(body),
      gitSync: async (backend) => (await syncing(backend)).status(),
      configureGitSync: async (backend, settings) => (await syncing(backend)).configure(settings),
      setGitSyncSecret: async (backend, secret) => {
        const title =
          secret === 'token' ? l10n.t('Access token for the repository') : l10n.t('Key that encrypts the synced files');
        const prompt = l10n.t('Leave it empty to remove it.');
        const value = await vscode.window.showInputBox({ title, prompt, password: true, ignoreFocusOut: true });
        if (value !== undefined) await (await syncing(backend)).setSecret(secret, value);
      },
      syncNow: async (backend) => (await syncing(backend)).syncNow().finally(overview.refresh),
    };
  });
}
