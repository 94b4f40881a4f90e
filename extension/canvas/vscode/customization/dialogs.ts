import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Disposable } from '../../../common/lifetime';
import { mask } from '../../../common/mask';

const SCHEME = 'agent-canvas-text';
const texts = new Map<string, string>();

export function provideTexts(): Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => {
        const text = texts.get(query);
        texts.delete(query);
        return text;
      },
  });
}

/** Opens text in a read-only editor. The end of `name` picks the language. */
export async function showText(name: string, text: string): Promise<void> {
  const query = randomUUID();
  texts.set(query, mask(text));
  await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path: `/${name.replaceAll('/', '-')}`, query }));
}

/** Throws a cancellation unless the user takes the action. */
export async function confirm(question: string, detail: string, action: string): Promise<void> {
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, action))) throw new vscode.CancellationError();
}
