import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Agents } from '../agents';
import { checkEnvFileSize, readEnvFile } from '../secrets/env-file';

/** Lets the user tick which variables of a `.env` file become secrets. One that exists is replaced only if ticked. */
export async function importSecrets(agents: Agents, given?: vscode.Uri): Promise<void> {
  const title = l10n.t('Import secrets from a .env file');
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const file = given ?? (await vscode.window.showOpenDialog({ title, defaultUri }))?.[0];
  if (!file) return;
  checkEnvFileSize((await vscode.workspace.fs.stat(file)).size);
  const { secrets, skipped } = readEnvFile(await vscode.workspace.fs.readFile(file));
  const known = new Set((await agents.registry.read()).secrets.map(({ name }) => name));
  const items = secrets.map((secret) => ({
    label: secret.name,
    description: known.has(secret.name) ? l10n.t('replaces the saved value') : undefined,
    picked: !known.has(secret.name),
    secret,
  }));
  const picked = items.length ? await vscode.window.showQuickPick(items, { title, canPickMany: true }) : [];
  if (!picked) return;
  await agents.secrets.save(...picked.map(({ secret }) => secret));
  const done = l10n.t('Secrets imported: {0}. An agent gets one once its profile names it.', picked.length);
  const left = l10n.t('Left out, as empty or not a valid name: {0}.', skipped.join(', '));
  void vscode.window.showInformationMessage(skipped.length ? `${done} ${left}` : done);
}
