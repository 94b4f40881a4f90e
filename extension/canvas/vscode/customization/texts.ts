import * as vscode from 'vscode';
import type { Disposable } from '../../../common/lifetime';
import { mask } from '../../../common/mask';
import { Documents } from '../chat/documents';

let documents: Documents;

export const provideTexts = (): Disposable => (documents = new Documents());

/** Opens text in a read-only editor. The end of `name` picks the language. */
export async function showText(name: string, text: string): Promise<void> {
  await vscode.window.showTextDocument(documents.uriOf(name.replaceAll('/', '-'), mask(text)));
}
