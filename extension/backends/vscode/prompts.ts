import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';

// Each of these throws a cancellation when the user gives up, which ends the command quietly.

/** Asks until `clean` takes the answer. */
export async function ask<T>(options: vscode.InputBoxOptions, clean: (text: string) => T): Promise<T> {
  const validateInput = (text: string) => {
    try {
      clean(text);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
  return clean(answered(await vscode.window.showInputBox({ ignoreFocusOut: true, validateInput, ...options })));
}

export async function choose<T extends vscode.QuickPickItem>(
  title: string,
  placeHolder: string,
  items: T[] | Promise<T[]>,
): Promise<T> {
  return answered(await vscode.window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true }));
}

export async function confirm(question: string, detail: string, action: string): Promise<void> {
  answered(await vscode.window.showWarningMessage(question, { modal: true, detail }, action));
}

function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}
