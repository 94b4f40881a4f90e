import * as l10n from '@vscode/l10n';
import defaults from '../../../config/defaults.json';
import { version as release } from '../../../package.json';
import { CanvasError, hasCode } from '../../common/errors';
import { watchFolder } from '../../common/files';
import { inBackground, log } from '../../common/log';
import type { Shell } from '../../common/shell';
import type { Vault } from '../../common/vault';
import type { Work } from '../../common/work';
import type { AutomationService } from '../backend';
import { BaseBackend } from '../base-backend';
import type { Companions } from '../companions';
import type { Address } from '../server/address';
import type { Connection } from '../server/connection';
import { hasEnabledAutomations } from './automation-database';
import { RENDEZVOUS } from './control';
import { encryptionKey } from './encryption-key';
import { userEnvironment } from './environment';
import { Install, type ServerSource } from './install';
import { layoutOf } from './layout';
import { serverFailure, spawnSupervisor, SupervisorLink } from './supervisor-link';

/** A start that is cut off, by another window's restart for example, is tried again so often. */
const ATTEMPTS = 3;

export interface ManagedOptions {
  /** This machine. */
  shell: Shell;
  /** The extension's folder. */
  root: string;
  /** Without one, the encryption key is kept in a file, and no backend can be attached. */
  vault?: Vault;
  /** The vault belongs to a client on another machine, and the next client will bring its own. */
  isRemoteHost?: boolean;
  /** Read at each start. */
  settings?: () => { source?: ServerSource; proxy?: string };
  /** In place of this process's environment. */
  env?: NodeJS.ProcessEnv;
  /** How long the server stays once nothing needs it. */
  lingerMs?: number;
}

/** The one server of this user and machine, which all windows share through its supervisor. */
export class ManagedBackend extends BaseBackend {
  readonly id = 'local';
  readonly kind = 'managed';
  readonly name = l10n.t('Local');
  private readonly adopting: Promise<void>;
  private link?: SupervisorLink;
  private finding?: Promise<SupervisorLink | undefined>;
  private automation?: { address: Address; service: Promise<AutomationService> };
  private readonly ending = new AbortController();

  constructor(
    private readonly options: ManagedOptions,
    private readonly companions: Companions,
  ) {
    super();
    this.adopting = this.adopt().catch((error: unknown) => log.warn('Could not look for a running server', error));
  }

  override async rested(): Promise<void> {
    await this.adopting;
    await super.rested();
  }

  override async shell(): Promise<Shell> {
    return this.options.shell;
  }

  /** What the server, and so every agent, gets as its environment. It holds none of our keys. */
  environment(): Promise<Record<string, string>> {
    return userEnvironment(this.options.env, this.options.settings?.().proxy);
  }

  /** The install that the settings ask for, which may not have been made yet. */
  async install(): Promise<Install> {
    const { shell, root, settings } = this.options;
    return Install.of({ home: shell.home, root, env: await this.environment(), source: settings?.().source });
  }

  /** Answers with nothing running. */
  hasEnabledAutomations(): Promise<boolean> {
    return hasEnabledAutomations(this.options.shell.home);
  }

  override async automationService(work: Work = {}): Promise<AutomationService> {
    await this.connect(work);
    const { link } = this;
    if (link && link.status?.automation.name !== 'ready') {
      work.report?.(l10n.t('Starting the automation service…'));
      const before = link.status;
      link.send({ type: 'automate' });
      const hasSettled = () =>
        ['ready', 'failed'].includes(link.status?.automation.name ?? '') || link.status?.server.name === 'failed';
      await link.until(() => link.status !== before && hasSettled(), work.signal);
    }
    const service = await this.runningAutomationService();
    if (service) return service;
    const status = link?.status?.automation;
    throw serverFailure(
      l10n.t('The automation service did not start. {0}', status?.name === 'failed' ? status.output : ''),
    );
  }

  override async runningAutomationService(): Promise<AutomationService | undefined> {
    return this.automation?.service;
  }

  /** Ends the server for every window, with whatever it is running. */
  async stop(): Promise<void> {
    await this.connecting.cancel();
    await (await this.find())?.end(false);
    if (this.state.name !== 'stopped') this.enter({ name: 'stopped' });
  }

  async restart(work?: Work): Promise<void> {
    // A server that this window could not start again is left running. A new install may also take minutes.
    await this.encryptionKey();
    await (await this.install()).ensure(work);
    await (await this.find())?.end(true);
    await this.connect(work);
  }

  /** Leaves the server to the other windows and to its runs. */
  override dispose(): void {
    this.ending.abort();
    this.link?.dispose();
    super.dispose();
  }

  protected async open(work: Required<Work>): Promise<Connection> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      work.report(l10n.t('Starting the Agent Server…'));
      const link = (await this.findUsable(work.signal)) ?? (await this.launch(work));
      const connection = link && (await this.whenReady(link, work.signal));
      if (connection) return connection;
      if (link?.ending?.replace === false) throw new DOMException('The server was stopped.', 'AbortError');
    }
    throw serverFailure(l10n.t('The Agent Server’s supervisor did not start.'));
  }

  private async whenReady(link: SupervisorLink, signal: AbortSignal): Promise<Connection | undefined> {
    const { Connection } = await import('../server/connection');
    await link.until(() => !link.ending && ['ready', 'failed'].includes(link.status?.server.name ?? ''), signal);
    const status = link.status?.server;
    if (status?.name === 'failed')
      throw serverFailure(l10n.t('The Agent Server stopped with an error. {0}', status.output));
    if (status?.name !== 'ready' || link.isClosed) return undefined;

    const isCurrent = () => isServing(link, status.address);
    try {
      const connection = await Connection.open({
        name: l10n.t('The local Agent Server'),
        address: status.address,
        companions: this.companions,
        shell: () => this.options.shell,
        // The supervisor announces each new key.
        onKeyRefused: () => undefined,
      });
      await refuseOpenServer(connection, link);
      return isCurrent() ? connection : undefined;
    } catch (error) {
      if (hasCode(error, 'unreachable') && !isCurrent()) return undefined;
      throw error;
    }
  }

  /** One whose server has failed is replaced, since the user may have changed something. */
  private async findUsable(signal: AbortSignal): Promise<SupervisorLink | undefined> {
    const link = await this.find();
    if (!link || (!link.ending && link.status?.server.name !== 'failed')) return link;
    link.send({ type: 'end', replace: true });
    await link.until(() => false, signal);
    return undefined;
  }

  private async launch(work: Required<Work>): Promise<SupervisorLink | undefined> {
    const { shell, lingerMs = defaults.limits.serverLingerSeconds * 1000 } = this.options;
    const [install, key, program, env] = await Promise.all([
      this.install(),
      this.encryptionKey(),
      this.companions.copy(shell, 'supervisor'),
      this.environment(),
    ]);
    await install.ensure(work);
    work.signal.throwIfAborted();
    work.report(l10n.t('Starting the Agent Server…'));
    await spawnSupervisor(
      program,
      { home: shell.home, python: install.python, encryptionKey: key, release, lingerMs },
      env,
    );
    inBackground('Removing unused servers', install.prune());
    return this.findNew();
  }

  private encryptionKey(): Promise<string> {
    const { shell, vault, isRemoteHost } = this.options;
    return encryptionKey(shell, isRemoteHost ? undefined : vault);
  }

  /** Joins a server that another window has started, now or later. */
  private async adopt(): Promise<void> {
    const { run } = layoutOf(this.options.shell.home);
    await watchFolder(run, this.ending.signal, (file) => {
      if (file === RENDEZVOUS) inBackground('Joining the server', this.findNew());
    });
    await this.find();
  }

  /** A search that was already under way may have missed a supervisor that has just appeared. */
  private async findNew(): Promise<SupervisorLink | undefined> {
    return (await this.find()) ?? this.find();
  }

  private async find(): Promise<SupervisorLink | undefined> {
    if (this.link) return this.link;
    this.finding ??= SupervisorLink.find(this.options.shell.home)
      .then((link) => link && this.keep(link))
      .finally(() => (this.finding = undefined));
    return this.finding;
  }

  private keep(link: SupervisorLink): SupervisorLink | undefined {
    if (this.ending.signal.aborted) {
      link.dispose();
      return undefined;
    }
    this.link = link;
    link.onDidChange(() => this.reflect(link));
    link.onDidChangeConversation((id) => this.server?.changes.fire(id));
    this.reflect(link);
    inBackground('Updating the server', this.retireIfOutdated(link));
    return link;
  }

  /** Keeps this window in step with what the supervisor reports. */
  private reflect(link: SupervisorLink): void {
    if (this.ending.signal.aborted || this.link !== link) return;
    if (link.isClosed) this.link = undefined;
    this.reflectAutomation(link);
    if (this.connecting.isRunning || (this.server && isServing(link, this.server.address))) return;

    const status = link.status?.server;
    if (status?.name === 'failed') {
      const error = serverFailure(l10n.t('The Agent Server stopped with an error. {0}', status.output));
      if (this.state.name !== 'failed') this.enter({ name: 'failed', error });
    } else if (link.ending?.replace === false) {
      if (this.state.name !== 'stopped') this.enter({ name: 'stopped' });
    } else {
      if (this.server) this.enter({ name: 'starting', message: l10n.t('Restarting the Agent Server…') });
      inBackground('Connecting to the server', this.connect());
    }
  }

  private reflectAutomation(link: SupervisorLink): void {
    const status = link.isClosed || link.ending ? undefined : link.status?.automation;
    const address = status?.name === 'ready' ? status.address : undefined;
    if (address?.key === this.automation?.address.key) return;
    this.automation = address && {
      address,
      service: import('../server/automation-service').then(({ automationServiceAt }) =>
        automationServiceAt(address, l10n.t('The automation service'), link.status?.webhookOrigin),
      ),
    };
    this.changed.fire();
  }

  /** Only a later release replaces a supervisor, so that windows of two releases do not take turns. */
  private async retireIfOutdated(link: SupervisorLink): Promise<void> {
    if (release.localeCompare(link.status?.release ?? release, 'en', { numeric: true }) <= 0) return;
    await this.encryptionKey();
    await (await this.install()).ensure();
    link.send({ type: 'retire' });
  }
}

function isServing(link: SupervisorLink, address: Address): boolean {
  const status = link.status?.server;
  return !link.isClosed && !link.ending && status?.name === 'ready' && status.address.key === address.key;
}

/** A server that misses its configuration file starts all the same, and lets anybody in. */
async function refuseOpenServer({ client }: Connection, link: SupervisorLink): Promise<void> {
  try {
    await client.get('/api/conversations/count', { authMode: 'none', acceptableStatusCodes: new Set([401]) });
  } catch (error) {
    if (!hasCode(error, 'http-200')) throw error;
    await link.end(false);
    throw new CanvasError('open-server', l10n.t('The Agent Server started without its access key, so it was stopped.'));
  }
}
