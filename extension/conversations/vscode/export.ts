import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { mask } from '../../common/mask';
import { withProgress } from '../../common/vscode/commands';
import type { Conversation } from '../conversation';

export async function exportConversation(conversation: Conversation): Promise<void> {
  const title = mask(conversation.summary.title);
  const markdown = async (details: boolean) => Buffer.from(`# ${title}\n\n${await conversation.markdown({ details })}`);
  const html = async () => Buffer.from((await import('../export')).toHtml(title, await conversation.markdown()));
  const raw = async () =>
    (await (await conversation.backend.connect()).client.files.downloadTrajectory(conversation.id)).bytes();
  const everything = l10n.t('With thoughts, output and diffs');
  const format = await vscode.window.showQuickPick(
    [
      { label: 'Markdown', description: everything, extension: 'md', make: () => markdown(true) },
      {
        label: 'Markdown',
        description: l10n.t('Messages and commands only'),
        extension: 'md',
        make: () => markdown(false),
      },
      { label: 'HTML', description: everything, extension: 'html', make: html },
      {
        label: l10n.t('Raw data'),
        description: l10n.t("The server's own files, as a zip"),
        extension: 'zip',
        make: raw,
      },
    ],
    { placeHolder: l10n.t('Export as') },
  );
  if (!format) return;
  const name = `${title.replaceAll(/[^\p{L}\p{N}]+/gu, '-').slice(0, 60)}.${format.extension}`;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const target = await vscode.window.showSaveDialog({ defaultUri: folder && vscode.Uri.joinPath(folder, name) });
  if (!target) return;
  await withProgress(l10n.t('Exporting'), async ({ signal }) => {
    const bytes = await format.make();
    signal.throwIfAborted();
    await vscode.workspace.fs.writeFile(target, bytes);
  });
  vscode.window.setStatusBarMessage(l10n.t('Exported to {0}', target.fsPath), 5000);
}
