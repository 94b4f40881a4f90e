import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { withoutLinks, withProgress } from '../../common/vscode/commands';
import { isLive, moment, runLook } from '../../protocol/automation-words';
import type { Automation, Run } from '../../protocol/automations';
import type { Automations } from '../automations';
import { exportRuns } from '../runs/export';
import { askWhereToSave, automationCommand } from './target';

const LOG_SCHEME = 'agent-canvas-run';

export function runCommands(automations: Automations): vscode.Disposable[] {
  /** A command about one run: the one given, else one of the latest that `fit`. */
  const aboutRun = (name: string, fits: (run: Run) => boolean, act: (automation: Automation, run: string) => unknown) =>
    automationCommand(
      automations,
      name,
      async (automation, target) => {
        const run = target.run ?? (await pickRun(automation.runs.filter(fits)));
        return run && act(automation, run);
      },
      ({ runs }) => runs.some(fits),
    );

  async function save({ id, name }: Automation): Promise<void> {
    const format = await vscode.window.showQuickPick(['CSV', 'JSON'], { placeHolder: l10n.t('In which format?') });
    const file = format && (await askWhereToSave(name, `-runs.${format.toLowerCase()}`));
    if (!file) return;
    const text = await exportRuns(await automations.runs(id), format === 'CSV' ? 'csv' : 'json');
    await vscode.workspace.fs.writeFile(file, Buffer.from(text));
  }

  function showLog({ id, name }: Automation, run: string) {
    return vscode.window.showTextDocument(
      vscode.Uri.from({ scheme: LOG_SCHEME, authority: id, path: `/${name}.log`, query: run }),
    );
  }

  async function debug({ id, name }: Automation, run: string): Promise<void> {
    const [{ draft }, log] = await Promise.all([automations.detail(id), automations.log(id, run)]);
    const { folder, backend, prompt } = draft.task;
    await vscode.commands.executeCommand('agentCanvas.newConversation', {
      prompt: l10n.t('A run of the automation “{0}” failed. Find out why, and say how to fix it.', name),
      attachments: [{ name: 'run.log', text: log }, ...(prompt ? [{ name: 'prompt.md', text: prompt }] : [])],
      folder,
      backend,
    });
  }

  return [
    automationCommand(automations, 'runAutomation', ({ id, name }) =>
      withProgress(l10n.t('Starting {0}', withoutLinks(name)), (work) => automations.runNow(id, work)),
    ),
    automationCommand(automations, 'exportRuns', save),
    aboutRun(
      'cancelRun',
      ({ status }) => isLive(status),
      ({ id }, run) => automations.cancel(id, run),
    ),
    aboutRun('showRunLog', ({ status }) => !isLive(status), showLog),
    aboutRun('debugRun', ({ status }) => status === 'failed', debug),
    vscode.workspace.registerTextDocumentContentProvider(LOG_SCHEME, {
      provideTextDocumentContent: ({ authority, query }) => automations.log(authority, query),
    }),
  ];
}

async function pickRun(runs: Run[]): Promise<string | undefined> {
  const items = runs.map(({ id, status, createdAt, detail }) => ({
    id,
    label: moment(createdAt, vscode.env.language),
    description: runLook(status).label,
    detail,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: l10n.t('Which run?') }))?.id;
}
