import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import type { App, AppPage, AppRequest } from '../../protocol/apps';
import { Installs, originOf, type Installed } from '../addons/installs';
import { parseSource } from '../addons/source';
import { relay } from './relay';

interface InstalledApp extends Installed {
  /** Null when it can no longer be read. */
  manifest: { display_name: string; contributes: { pages: AppPage[] }; backend?: { argv: string[] } } | null;
}

/** The apps of one backend. An app's own backend is called its service here, to tell the two apart. */
export class Apps {
  private readonly installs: Installs<InstalledApp>;

  constructor(private readonly server: Server) {
    this.installs = new Installs(server, 'canvas-extensions');
  }

  async list(): Promise<App[]> {
    return Promise.all((await this.installs.list()).map((app) => this.describe(app)));
  }

  async get(name: string): Promise<App> {
    return this.describe(await this.installs.on(name, 'GET'));
  }

  /** It stays disabled until it is trusted. */
  install(source: string, signal?: AbortSignal): Promise<Installed> {
    return this.installs.install(parseSource(source), signal);
  }

  /** Disabling also stops its service. */
  async setEnabled(name: string, enabled: boolean): Promise<void> {
    await this.installs.on(name, 'PATCH', '', { enabled });
  }

  /** New code needs trust anew, so the app is disabled first. */
  async update(name: string): Promise<void> {
    const { source, requested_ref: ref, repo_path: folder } = await this.installs.on(name, 'GET');
    await this.setEnabled(name, false);
    await this.installs.replace({ source, ref: ref ?? undefined, repo_path: folder ?? undefined });
  }

  async uninstall(name: string): Promise<void> {
    await this.installs.on(name, 'DELETE');
  }

  async startService(name: string): Promise<void> {
    await this.requireTrust(name);
    const { revision } = await this.services.getBackendStatus(name);
    await this.installs.on(name, 'POST', '/backend/prepare', { revision });
    const { state, detail } = await this.installs.on<{ state: string; detail?: string }>(
      name,
      'POST',
      '/backend/start',
      { revision },
    );
    if (state !== 'ready')
      throw new CanvasError('service-failed', l10n.t('The service of {0} did not start: {1}', name, detail ?? state));
  }

  async stopService(name: string): Promise<void> {
    await this.services.stopBackend(name);
  }

  async serviceLog(name: string): Promise<string> {
    return (await this.services.getBackendLogs(name)).logs;
  }

  /** On the loopback of the backend's machine; absent unless the service is running. */
  async servicePort(name: string): Promise<number | undefined> {
    const { state, port } = await this.services.getBackendStatus(name);
    return (state === 'ready' && port) || undefined;
  }

  async bundle(name: string): Promise<string> {
    await this.requireTrust(name);
    return this.installs.on<string>(name, 'GET', '/bundle');
  }

  async request(name: string, request: AppRequest): Promise<unknown> {
    await this.requireTrust(name);
    return relay(this.server, request);
  }

  private get services() {
    return this.server.client.canvasExtensions;
  }

  /** The server hands out the code of a disabled app too. */
  private async requireTrust(name: string): Promise<void> {
    if ((await this.installs.on(name, 'GET')).enabled) return;
    const fix = { label: l10n.t('Open Apps'), command: 'agentCanvas.openSettings', args: ['apps'] };
    throw new CanvasError('not-trusted', l10n.t('The app {0} is not enabled.', name), { fix });
  }

  private async describe(installed: InstalledApp): Promise<App> {
    const { name, version, description, enabled, manifest } = installed;
    const app = {
      name,
      version,
      description,
      enabled,
      title: manifest?.display_name || name,
      source: originOf(installed),
      revision: installed.resolved_ref ?? undefined,
      pages: manifest?.contributes.pages ?? [],
    };
    if (!manifest?.backend) return app;
    const { state, detail } = await this.services.getBackendStatus(name);
    return { ...app, service: { state, detail: detail ?? undefined, command: manifest.backend.argv.join(' ') } };
  }
}
