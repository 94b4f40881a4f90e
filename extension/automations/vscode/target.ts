import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { command } from '../../common/vscode/commands';
import type { Automation, AutomationDraft, AutomationTarget } from '../../protocol/automations';
import type { Automations } from '../automations';

/** Registers a command about one automation: the one given, else one of those that `fit` which the user picks. */
export function automationCommand(
  automations: Automations,
  name: string,
  run: (automation: Automation, target: AutomationTarget) => unknown,
  fits: (automation: Automation) => boolean = () => true,
): vscode.Disposable {
  return command(name, async (given?: string | AutomationTarget) => {
    const target = typeof given === 'string' ? { automation: given } : (given ?? {});
    await automations.overview.loaded;
    const id = target.automation ?? (await pick(automations, fits));
    return id === undefined ? undefined : run(automations.find(id), target);
  });
}

async function pick(automations: Automations, fits: (automation: Automation) => boolean): Promise<string | undefined> {
  const listed = (await automations.list(vscode.env.language)).filter(fits);
  const items = listed.map(({ id, name, when }) => ({ id, label: name, description: when }));
  const placeHolder = items.length
    ? l10n.t('Which automation?')
    : l10n.t('There is no automation that this applies to');
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.id;
}

export const showPage = (subject?: string) => vscode.commands.executeCommand('agentCanvas.openAutomations', subject);

/** Nothing is created until the user saves the form. */
export async function showForm(automations: Automations, draft?: AutomationDraft): Promise<void> {
  const token = `new-${randomUUID()}`;
  if (draft) automations.forms.set(token, draft);
  await showPage(`form/${token}`);
}

export function askWhereToSave(name: string, suffix: string): Thenable<vscode.Uri | undefined> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join('-') ?? 'automation';
  return vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(folder, `${stem}${suffix}`) });
}
