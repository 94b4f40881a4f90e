import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { CanvasError, isCancellation, messageOf } from '../../common/errors';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { attention } from '../../conversations/vscode/target';
import { openChannel, type Channel, type Remote } from '../../protocol/channel';
import { frameChannel } from '../../protocol/frame';
import type { Problem } from '../../protocol/problem';

const FIXES = /^(agentCanvas\.\w+|workbench\.action\.(openSettings|files\.saveFiles))$/;

function openLink(url: string): void {
  // A Uri loses escapes such as %2F and %26, but only `openExternal` forwards a port on loopback.
  if (/^https:.*%/i.test(url)) void vscode.commands.executeCommand('vscode.open', url);
  else if (/^(https?|mailto):/i.test(url)) void vscode.env.openExternal(vscode.Uri.parse(url));
}

/** The host's hold on one webview: its document and its channels. Dispose it with the webview. */
export class Page extends Lifetime {
  constructor(
    private readonly webview: vscode.Webview,
    private readonly extension: vscode.Uri,
  ) {
    super();
    const view = this.serve(frameChannel, () => ({
      runFix: ({ command, args = [] }) => {
        if (command === 'vscode.open') openLink(String(args[0]));
        else if (FIXES.test(command)) void vscode.commands.executeCommand(command, ...args);
      },
      openLink,
      copy: (text) => void vscode.env.clipboard.writeText(text),
    }));
    this.add(attention.onDidChime(() => view.chime.asEvent()));
  }

  /** Answers a channel. Never wait for a call on `view`: a hidden page does not reply. Prefer `view.name.asEvent(…)`. */
  serve<Host extends object, View extends object>(
    channel: Channel<Host, View>,
    make: (view: Remote<View>) => Host,
  ): Remote<View> {
    const functions = {};
    const port = {
      post: (message: unknown) => void this.webview.postMessage(message),
      listen: (receive: (message: unknown) => void): Disposable => this.add(this.webview.onDidReceiveMessage(receive)),
    };
    const view = openChannel<View>(channel.name, functions, port, toProblem);
    Object.assign(functions, make(view));
    return view;
  }

  /** Shows the bundle of `webview/<entry>/main.tsx`, which reads `start` without a round trip. `chunks` are fetched beside it. */
  load(entry: string, start: unknown = null, chunks: string[] = []): void {
    const root = vscode.Uri.joinPath(this.extension, 'dist', 'webview');
    const asset = (name: string) => this.webview.asWebviewUri(vscode.Uri.joinPath(root, name)).toString();
    const source = this.webview.cspSource;
    const nonce = randomUUID();
    const policy = `default-src 'none'; script-src 'nonce-${nonce}' ${source}; style-src ${source} 'unsafe-inline'; font-src ${source}; img-src data:`;
    const boot = JSON.stringify({ strings: vscode.l10n.bundle, start }).replaceAll('<', '\\u003c');
    this.webview.options = { enableScripts: true, localResourceRoots: [root] };
    this.webview.html = `<!doctype html>
<html lang="${vscode.env.language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Agent Canvas</title>
<link rel="stylesheet" href="${asset(`${entry}.css`)}">
${chunks.map((chunk) => `<link rel="modulepreload" href="${asset(`${entry}-${chunk}.js`)}">`).join('')}
</head>
<body>
<div id="root"></div>
<script id="boot" type="application/json">${boot}</script>
<script type="module" nonce="${nonce}" src="${asset(`${entry}.js`)}"></script>
</body>
</html>`;
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof CanvasError) return { message: error.message, code: error.code, fix: error.fix };
  return { message: messageOf(error), code: isCancellation(error) ? 'cancelled' : undefined };
}
