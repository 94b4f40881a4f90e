import * as vscode from 'vscode';
import { CanvasError, isCancellation, messageOf } from '../errors';
import { log } from '../log';
import type { Work } from '../work';

/** Registers `agentCanvas.<name>`. A failure is shown with its fix. */
export function command<Args extends unknown[]>(name: string, run: (...args: Args) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`agentCanvas.${name}`, async (...args: Args) => {
    try {
      return await run(...args);
    } catch (error) {
      void showError(error);
      return undefined;
    }
  });
}

export async function showError(error: unknown): Promise<void> {
  if (isCancellation(error)) return;
  log.error('Shown to the user', error);
  const fix = error instanceof CanvasError ? error.fix : undefined;
  const picked = await vscode.window.showErrorMessage(withoutLinks(messageOf(error)), ...(fix ? [fix.label] : []));
  if (fix && picked) await vscode.commands.executeCommand(fix.command, ...(fix.args ?? []));
}

/** Notifications turn `[text](command:…)` into a link that runs the command, so outside text is defused first. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** Runs long work under a notification that shows its progress and cancels it. */
export async function withProgress<T>(title: string, run: (work: Required<Work>) => Promise<T>): Promise<T> {
  const options = { title: withoutLinks(title), location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    return run({
      signal: cancellation.signal,
      report: (message) => progress.report({ message: withoutLinks(message) }),
    });
  });
}
