import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { version } from '../../../package.json';
import type { Backends } from '../../backends/backends';
import type { ManagedBackend } from '../../backends/managed/managed';
import { confirm } from '../../backends/vscode/prompts';
import type { Checkouts } from '../../checkouts/checkouts';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { command, withoutLinks, withProgress } from '../../common/vscode/commands';
import { diagnose, toReport } from '../maintenance/findings';
import { refuseSharedHome, removeEverything } from '../maintenance/removal';

interface Uses {
  backends: Backends<ManagedBackend>;
  checkouts: Checkouts;
}

export function activateMaintenance(secrets: vscode.SecretStorage, uses: Uses): Disposable {
  return new Lifetime(
    command('diagnose', () => showFindings(uses)),
    command('removeEverything', () => confirmRemoval(secrets, uses)),
  );
}

async function showFindings({ backends }: Uses): Promise<void> {
  const findings = await withProgress(l10n.t('Checking tools and backends'), ({ signal }) =>
    diagnose(backends, signal),
  );
  const report = { label: l10n.t('Open a report to share'), iconPath: new vscode.ThemeIcon('report'), fix: undefined };
  const items = findings.map(({ subject, isFine, text, fix }) => ({
    label: subject,
    iconPath: new vscode.ThemeIcon(isFine ? 'pass' : 'warning'),
    description: isFine ? text : fix?.label,
    detail: isFine ? undefined : text,
    fix,
  }));
  const picked = await vscode.window.showQuickPick([...items, report], {
    placeHolder: l10n.t('Choose a problem to fix it'),
  });
  if (picked?.fix) await vscode.commands.executeCommand(picked.fix.command, ...(picked.fix.args ?? []));
  if (picked !== report) return;
  const editor = `${vscode.env.appName} ${vscode.version} (${vscode.env.remoteName ? 'remote' : 'local'})`;
  const content = toReport(findings, {
    Extension: version,
    Editor: editor,
    System: `${process.platform} ${process.arch}`,
  });
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'markdown', content }));
}

async function confirmRemoval(secrets: vscode.SecretStorage, { backends, checkouts }: Uses): Promise<void> {
  const shell = await backends.managed.shell();
  refuseSharedHome(shell.home, vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? []);
  const unlanded = await withProgress(l10n.t('Looking for work that has not landed'), () =>
    checkouts.unlandedWork(shell),
  );
  const detail = [
    l10n.t(
      'This stops all agents, and deletes your conversations, automations, saved keys, containers and everything in {0}.',
      shell.home,
    ),
    unlanded.length > 0
      ? l10n.t('This work has not landed, and will be kept on branches:')
      : l10n.t('All work has landed.'),
    ...unlanded.map(({ checkout }) => `• ${checkout.branch ?? checkout.root} (${checkout.folder})`),
  ].join('\n');
  const question = l10n.t('Remove everything that Agent Canvas keeps on this machine?');
  await confirm(question, detail, l10n.t('Remove Everything'));

  // It cannot be cancelled: half of it would be no use to anyone.
  const options = { location: vscode.ProgressLocation.Notification, title: l10n.t('Removing Agent Canvas') };
  const kept = await vscode.window.withProgress(options, (progress) =>
    removeEverything(backends, checkouts, { report: (message) => progress.report({ message }) }),
  );
  for (const key of await secrets.keys()) await secrets.delete(key);
  const done = l10n.t('Everything is removed. Uninstall the extension, or reload to start afresh.');
  const text = kept.length > 0 ? `${done} ${l10n.t('Work that had not landed is on {0}.', kept.join(', '))}` : done;
  if (await vscode.window.showInformationMessage(withoutLinks(text), l10n.t('Reload'))) {
    await vscode.commands.executeCommand('workbench.action.reloadWindow');
  }
}
