import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { coalesce } from '../../common/coalesce';
import type { SearchHit } from '../../protocol/rows';
import { folderName, stateOf } from '../../protocol/stages';
import type { Conversations } from '../conversations';

const SHOWN = 200;

/** A quick pick that searches every conversation as the user types, and opens a hit at its row. */
export function showSearch(conversations: Conversations): void {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { hit?: SearchHit }>();
  picker.placeholder = l10n.t('Search messages, commands and file names in every conversation');
  picker.onDidChangeValue(
    coalesce('Searching', async () => {
      const { value } = picker;
      const items = (await conversations.search(value)).slice(0, SHOWN).map((hit) => {
        const { summary } = conversations.get(hit.conversation);
        const description = `${summary.agent} · ${folderName(summary.folder)}`;
        const iconPath = new vscode.ThemeIcon(stateOf(summary).icon);
        return { hit, label: summary.title, description, detail: hit.excerpt, iconPath, alwaysShow: true };
      });
      picker.items =
        items.length === 0 && value.trim() ? [{ label: l10n.t('Nothing found'), alwaysShow: true }] : items;
    }),
  );
  picker.onDidAccept(() => {
    const hit = picker.selectedItems[0]?.hit;
    if (!hit) return;
    picker.hide();
    void vscode.commands.executeCommand('agentCanvas.open', hit.conversation, { position: hit.position });
  });
  picker.onDidHide(() => picker.dispose());
  picker.show();
}
