import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Backend } from '../../../backends/backend';
import { CanvasError } from '../../../common/errors';
import { Lifetime } from '../../../common/lifetime';
import { Apps } from '../../../customization/apps/apps';
import { appFrameChannel, type AppFrameHost, type AppStart } from '../../../protocol/apps';
import { openChannel } from '../../../protocol/channel';
import { toProblem } from '../page';

const open = new Map<string, AppPanel>();
const keyOf = (backend: string, name: string) => `${backend}/${name}`;

export function closeApp(backend: string, name: string): void {
  open.get(keyOf(backend, name))?.panel.dispose();
}

/** Shows the page of an app that has that `path` in its manifest. */
export async function openApp(extension: vscode.Uri, backend: Backend, name: string, path: string): Promise<void> {
  const server = await backend.connect();
  const app = await new Apps(server).get(name);
  const start = { app, backend: backend.id, canShowService: server.shell.local, route: `/extensions/${name}${path}` };
  (open.get(keyOf(backend.id, name)) ?? new AppPanel(extension, backend, start)).show(start);
}

/** Not a `Page`: foreign code runs in it, so it gets none of the channels that our own pages have. */
class AppPanel {
  readonly panel: vscode.WebviewPanel;
  /** The one origin that a frame may show. */
  private serviceOrigin = "'none'";

  constructor(
    private readonly extension: vscode.Uri,
    private readonly backend: Backend,
    private start: AppStart,
  ) {
    // An app may hold unsaved work, and has no way to hear that its tab is hidden.
    const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.assets] };
    this.panel = vscode.window.createWebviewPanel(
      'agentCanvas.app',
      start.app.title,
      vscode.ViewColumn.Active,
      options,
    );
    const { webview } = this.panel;
    const key = keyOf(backend.id, start.app.name);
    const lifetime = new Lifetime({ dispose: () => open.delete(key) });
    open.set(key, this);
    this.panel.onDidDispose(() => lifetime.dispose());
    const port = {
      post: (message: unknown) => void (open.get(key) === this && webview.postMessage(message)),
      listen: (receive: (message: unknown) => void) => lifetime.add(webview.onDidReceiveMessage(receive)),
    };
    openChannel(appFrameChannel.name, this.host(start.app.name), port, toProblem);
  }

  show(start: AppStart): void {
    const isThere = this.panel.webview.html && this.start.route.startsWith(start.route);
    if (!isThere) this.load(start);
    this.panel.reveal();
  }

  private get assets(): vscode.Uri {
    return vscode.Uri.joinPath(this.extension, 'dist', 'webview');
  }

  private host(name: string): AppFrameHost {
    const apps = async () => new Apps(await this.backend.connect());
    return {
      bundle: async () => (await apps()).bundle(name),
      request: async (request) => (await apps()).request(name, request),
      navigated: (route) => {
        const conversation = /^\/conversations\/([\da-f-]+)/.exec(route)?.[1];
        if (conversation) void vscode.commands.executeCommand('agentCanvas.open', conversation);
        else if (route.startsWith(`/extensions/${name}/`)) this.start = { ...this.start, route };
      },
      serviceUrl: async () => {
        const port = this.start.canShowService && (await (await apps()).servicePort(name));
        if (!port)
          throw new CanvasError('not-running', l10n.t('Its service is not running. Start it in Settings, under Apps.'));
        const url = new URL(
          (await vscode.env.asExternalUri(vscode.Uri.parse(`http://127.0.0.1:${port}/`))).toString(true),
        );
        if (url.origin !== this.serviceOrigin) {
          // A page's policy is fixed once it has loaded.
          this.serviceOrigin = url.origin;
          this.load(this.start);
        }
        return url.href;
      },
    };
  }

  private load(start: AppStart): void {
    this.start = start;
    const { webview } = this.panel;
    const asset = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.assets, file)).toString();
    const policy = [
      "default-src 'none'",
      `script-src ${webview.cspSource} blob: 'wasm-unsafe-eval'`,
      `style-src ${webview.cspSource} 'unsafe-inline'`,
      ...['img', 'font', 'media', 'connect', 'worker'].map((kind) => `${kind}-src data: blob:`),
      `frame-src ${this.serviceOrigin}`,
      "form-action 'none'",
    ];
    const boot = JSON.stringify({ strings: vscode.l10n.bundle, start }).replaceAll('<', '\\u003c');
    webview.html = `<!doctype html><html lang="${vscode.env.language}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<title>App</title><link rel="stylesheet" href="${asset('app.css')}"></head>
<body><main id="app"></main><script id="boot" type="application/json">${boot}</script>
<script type="module" src="${asset('app.js')}"></script></body></html>`;
  }
}
