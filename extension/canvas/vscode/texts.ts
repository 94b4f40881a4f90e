import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { mask } from '../../common/mask';

const SCHEME = 'agent-canvas-text';

const texts = new Map<string, string>();

/** Serves read-only texts to editors. Each is held until its document closes. */
export function provideTexts(): Disposable {
  // A change of language closes a document and opens it again.
  const isOpen = (uri: vscode.Uri) =>
    vscode.workspace.textDocuments.some((open) => open.uri.query === uri.query && !open.isClosed);
  return new Lifetime(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => texts.get(query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === SCHEME) setImmediate(() => isOpen(uri) || texts.delete(uri.query));
    }),
  );
}

/** The end of `name` picks the language. */
export function textUri(name: string, text: string): vscode.Uri {
  const query = randomUUID();
  texts.set(query, text);
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name.replaceAll('/', '-')}`, query });
}

export async function showText(name: string, text: string): Promise<void> {
  await vscode.window.showTextDocument(textUri(name, mask(text)));
}
