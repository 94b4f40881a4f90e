import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { confirm } from '../../backends/vscode/prompts';
import { CanvasError } from '../../common/errors';
import { command, withoutLinks, withProgress } from '../../common/vscode/commands';
import type { Automation } from '../../protocol/automations';
import type { Automations } from '../automations';
import { checkImportSize, exportDraft, importDraft } from '../portable';
import { isSchedule } from '../trigger';
import { askWhereToSave, automationCommand, showForm, showPage } from './target';

const hasWebhook = ({ trigger }: Automation) => !isSchedule(trigger);

export function manageCommands(automations: Automations): vscode.Disposable[] {
  const about = automationCommand.bind(undefined, automations);

  const turn = (enabled: boolean) => (automation: Automation) => {
    const name = withoutLinks(automation.name);
    const title = enabled ? l10n.t('Turning on {0}', name) : l10n.t('Turning off {0}', name);
    return withProgress(title, (work) => automations.setEnabled(automation.id, enabled, work));
  };

  async function duplicate({ id, name }: Automation): Promise<void> {
    const { draft } = await automations.detail(id);
    if (!draft.task.prompt) {
      throw new CanvasError(
        'no-prompt',
        l10n.t('{0} runs its own code and has no prompt to copy. Export gives the code.', name),
      );
    }
    await showForm(automations, { ...draft, name: l10n.t('Copy of {0}', name) });
  }

  async function remove({ id, name }: Automation): Promise<void> {
    const detail = l10n.t(
      'Its history goes, and a run under way is stopped. The conversations of its runs stay, with their work.',
    );
    await confirm(l10n.t('Delete the automation “{0}”?', name), detail, l10n.t('Delete'));
    await withProgress(l10n.t('Deleting {0}', withoutLinks(name)), (work) => automations.delete(id, work));
  }

  async function save({ id, name }: Automation): Promise<void> {
    const { draft } = await automations.detail(id);
    const file = await askWhereToSave(name, draft.task.prompt ? '.automation.json' : '.tar.gz');
    if (!file) return;
    await vscode.workspace.fs.writeFile(
      file,
      draft.task.prompt ? Buffer.from(exportDraft(draft)) : await automations.code(id),
    );
  }

  async function load(given?: unknown): Promise<void> {
    const options = { title: l10n.t('Import an automation'), filters: { JSON: ['json'] } };
    const file = given instanceof vscode.Uri ? given : (await vscode.window.showOpenDialog(options))?.[0];
    if (!file) return;
    checkImportSize((await vscode.workspace.fs.stat(file)).size);
    await showForm(automations, importDraft(await vscode.workspace.fs.readFile(file)));
  }

  async function copySecret({ id }: Automation): Promise<void> {
    await vscode.env.clipboard.writeText(await (await automations.webhook(id)).secret());
    void vscode.window.showInformationMessage(l10n.t('The webhook’s secret is on the clipboard.'));
  }

  async function rotateSecret(automation: Automation): Promise<void> {
    const detail = l10n.t('Deliveries are refused until their sender has the new one.');
    await confirm(l10n.t('Replace the secret of “{0}”?', automation.name), detail, l10n.t('Replace'));
    await (await automations.webhook(automation.id)).rotate();
    await copySecret(automation);
  }

  return [
    command('newAutomation', () => showForm(automations)),
    command('importAutomation', load),
    command('syncAutomations', () => showPage('sync')),
    about('editAutomation', ({ id }) => showPage(`form/${id}`)),
    about('enableAutomation', turn(true), ({ enabled }) => !enabled),
    about('disableAutomation', turn(false), ({ enabled }) => enabled),
    about('duplicateAutomation', duplicate),
    about('deleteAutomation', remove),
    about('exportAutomation', save),
    about('copyWebhookSecret', copySecret, hasWebhook),
    about('rotateWebhookSecret', rotateSecret, hasWebhook),
  ];
}
