import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addressOf, codeServer } from '../../../config/scripts/editors.mjs';
import { scratchFolder } from '../scratch';

/** A quiet editor: nothing that takes the focus, asks a question or uses a core unasked. */
const BASE_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.openRepositoryInParentFolders': 'never',
  'remote.autoForwardPorts': false,
  'terminal.integrated.gpuAcceleration': 'off',
  'window.confirmBeforeClose': 'never',
};

/** A remote window reads settings of machine scope from one file, and those of application scope from the other. */
export function writeSettings(profile: string, settings: object = {}): void {
  for (const [scope, values] of Object.entries({ User: { ...BASE_SETTINGS, ...settings }, Machine: settings })) {
    mkdirSync(join(profile, 'data', scope), { recursive: true });
    writeFileSync(join(profile, 'data', scope, 'settings.json'), JSON.stringify(values));
  }
}

/** code-server on loopback, with a clean profile. */
export class CodeServer {
  private constructor(
    readonly profile: string,
    readonly address: string,
    readonly stop: () => void,
  ) {}

  /** With a VSIX, it is installed beside the driver extension. */
  static async start(vsix?: string): Promise<CodeServer> {
    const profile = scratchFolder('profile');
    writeSettings(profile);
    if (vsix) {
      cpSync(join(__dirname, '../driver'), join(profile, 'extensions/driver'), { recursive: true });
      await codeServer(profile, ['--install-extension', vsix]);
    }
    const server = codeServer(profile, ['--bind-addr=127.0.0.1:0', '--auth=none', '--disable-workspace-trust'], {
      reject: false,
    });
    return new CodeServer(profile, await addressOf(server), () => server.kill());
  }

  /** Opens a folder, a `.code-workspace` file, or with no path an empty window. */
  urlOf(path: string | undefined, payload: Record<string, string>): string {
    const target = path ? { [path.endsWith('.code-workspace') ? 'workspace' : 'folder']: path } : { ew: 'true' };
    const query = Object.entries({ ...target, payload: JSON.stringify(Object.entries(payload)) });
    return `${this.address}/?${query.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&')}`;
  }

  uriOf(path: string): string {
    return `vscode-remote://${new URL(this.address).host}${encodeURI(path)}`;
  }
}
