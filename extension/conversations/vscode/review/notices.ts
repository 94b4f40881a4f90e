import * as vscode from 'vscode';
import type { Fix } from '../../../common/errors';
import type { Disposable } from '../../../common/lifetime';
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

/** A button in the status bar that runs a command on one conversation. */
export class StatusButton implements Disposable {
  private readonly item: vscode.StatusBarItem;
  private readonly command: vscode.Command;
  private offered: string | undefined;

  constructor(command: string, name: string) {
    this.item = vscode.window.createStatusBarItem(`agentCanvas.${command}`, vscode.StatusBarAlignment.Left, 2);
    this.item.name = name;
    this.command = { command: `agentCanvas.${command}`, title: name };
  }

  offer(conversation: string | undefined, text: string, tooltip: string): void {
    if (!conversation) return this.item.hide();
    Object.assign(this.item, { text, tooltip });
    // Setting a command withdraws the one before, which a click may be on its way to.
    if (conversation !== this.offered) this.item.command = { ...this.command, arguments: [conversation] };
    this.offered = conversation;
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
