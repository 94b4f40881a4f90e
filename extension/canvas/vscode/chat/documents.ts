import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { Lifetime } from '../../../common/lifetime';

const SCHEME = 'agent-canvas-text';

/** Read-only texts to open in an editor. Each is held until its document closes. */
export class Documents extends Lifetime {
  private readonly texts = new Map<string, string>();

  constructor() {
    super();
    this.add(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: ({ query }) => this.texts.get(query),
      }),
    );
    // A change of language closes a document and opens it again.
    const isOpen = (uri: vscode.Uri) =>
      vscode.workspace.textDocuments.some((open) => open.uri.query === uri.query && !open.isClosed);
    this.add(
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        if (uri.scheme === SCHEME) setImmediate(() => isOpen(uri) || this.texts.delete(uri.query));
      }),
    );
  }

  /** The name's ending picks the language. */
  uriOf(name: string, text: string): vscode.Uri {
    const query = randomUUID();
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
  }
}
