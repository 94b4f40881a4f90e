import * as vscode from 'vscode';
import type { Fix } from '../../../common/errors';
import { withoutLinks } from '../../../common/vscode/commands';

/** Says what happened, perhaps with a button, and does not wait for the user. */
export function tell(message: string, next?: Fix): void {
  void vscode.window
    .showInformationMessage(withoutLinks(message), ...(next ? [next.label] : []))
    .then((picked) => picked && next && vscode.commands.executeCommand(next.command, ...(next.args ?? [])));
}

/** Shows progress for a step that writes files, which must not be cut short. */
export const busy = <T>(title: string, run: () => Promise<T>) =>
  vscode.window.withProgress({ title, location: vscode.ProgressLocation.Notification }, run);
