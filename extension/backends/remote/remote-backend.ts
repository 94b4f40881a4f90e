import * as l10n from '@vscode/l10n';
import { CanvasError, hasCode } from '../../common/errors';
import { Lifetime } from '../../common/lifetime';
import { log } from '../../common/log';
import type { Work } from '../../common/work';
import type { AutomationService, BackendState } from '../backend';
import { backoff } from '../backoff';
import { BaseBackend } from '../base-backend';
import type { Companions } from '../companions';
import type { Address } from '../server/address';
import type { Connection } from '../server/connection';
import { pollConversations } from './poll';
import { RemoteShell } from './remote-shell';
import { wayOf, type Route } from './routes';

const LONGEST_RETRY_MS = 30_000;
const PROBE_SECONDS = 15;

export interface RemoteRecord {
  id: string;
  name: string;
  route: Route;
  /** Changes with every save, so that other windows also notice a new key. */
  revision: string;
}

export interface RemoteOptions {
  companions: Companions;
  /** For ssh and kubectl. */
  environment: () => Promise<Record<string, string>>;
  key: () => PromiseLike<string | undefined>;
}

/**
 * A server that somebody else runs. Even on a loopback address it may be the far end of a tunnel, so its files are
 * always reached through its API. A lost connection is tried again until it is back; a refused key is not.
 */
export class RemoteBackend extends BaseBackend {
  private attachment = new Lifetime();
  private automation?: { address: Address; service?: AutomationService };
  private failures = 0;
  private retry?: NodeJS.Timeout;
  private isDisposed = false;

  constructor(
    public record: RemoteRecord,
    private readonly options: RemoteOptions,
  ) {
    super();
  }

  get id(): string {
    return this.record.id;
  }

  get name(): string {
    return this.record.name;
  }

  get kind(): Route['kind'] {
    return this.record.route.kind;
  }

  /** Where it is, for the user. */
  get place(): string {
    return wayOf(this.record.route).label;
  }

  terminalCommand(directory: string): string[] | undefined {
    return wayOf(this.record.route).terminalCommand?.(directory);
  }

  /** Drops what there is and dials again, by `record` from now on. */
  async reconnect(record = this.record, work?: Work): Promise<void> {
    this.record = record;
    this.failures = 0;
    // `connect` waits for a cancelled attempt to end.
    void this.connecting.cancel();
    this.enter({ name: 'stopped' });
    await this.connect(work);
  }

  override async automationService(work?: Work): Promise<AutomationService> {
    await this.connect(work);
    const service = await this.runningAutomationService();
    if (service) return service;
    throw new CanvasError(
      'no-automation',
      l10n.t('{0} has no automation service, or it does not take this key.', this.name),
    );
  }

  override async runningAutomationService(): Promise<AutomationService | undefined> {
    const automation = this.server && this.automation;
    if (!automation || automation.service) return automation?.service;
    const { automationServiceAt } = await import('../server/automation-service');
    const service = automationServiceAt(automation.address, this.name);
    // A web front end answers every path with its page.
    const answer = await service.client
      .get<{ automations?: unknown }>('/v1', { params: { limit: 1 }, timeoutSeconds: PROBE_SECONDS })
      .catch((error: unknown) => log.debug(`${this.name} has no automation service`, error));
    if (answer?.automations) automation.service = service;
    return automation.service;
  }

  override dispose(): void {
    this.isDisposed = true;
    super.dispose();
  }

  protected async open({ signal, report }: Required<Work>): Promise<Connection> {
    if (this.isDisposed) throw new CanvasError('no-backend', l10n.t('{0} has been removed.', this.name));
    // While it keeps failing, the reason is more use than a state that flickers.
    if (this.failures === 0) report(l10n.t('Connecting to {0}…', this.name));
    const { Connection } = await import('../server/connection');
    const key = await this.options.key();
    if (key === undefined) throw this.keyError(l10n.t('This editor does not have the key of {0}.', this.name));
    const passage = await wayOf(this.record.route).open({ env: await this.options.environment(), signal });
    const attachment = (this.attachment = new Lifetime(passage));
    const lost = (error: unknown) => {
      if (this.server && this.attachment === attachment) this.enter({ name: 'failed', error: this.explain(error) });
    };
    try {
      const connection = await Connection.open({
        name: this.name,
        address: { url: passage.url, key },
        companions: this.options.companions,
        shell: (client) => RemoteShell.open(client),
        onKeyRefused: () => lost(this.keyError()),
      });
      this.automation = { address: { url: passage.automationUrl, key } };
      attachment.add(pollConversations(connection.client, (id) => connection.changes.fire(id), lost));
      void passage.closed?.then(lost);
      return connection;
    } catch (error) {
      throw this.explain(error);
    }
  }

  protected override enter(state: BackendState, server?: Connection): void {
    clearTimeout(this.retry);
    if (state.name === 'ready') this.failures = 0;
    else this.attachment.dispose();
    if (state.name === 'failed' && mayPass(state.error) && !this.isDisposed) {
      const again = () => this.connect().catch((error: unknown) => log.debug(`${this.name} is still down`, error));
      this.retry = setTimeout(() => void again(), backoff(this.failures++, LONGEST_RETRY_MS)).unref();
    }
    super.enter(state, server);
  }

  private explain(error: unknown): Error {
    return hasCode(error, 'http-401') ? this.keyError() : (error as Error);
  }

  private keyError(message = l10n.t('{0} refused the key.', this.name)): CanvasError {
    const fix = { label: l10n.t('Update Key'), command: 'agentCanvas.updateBackendKey', args: [this.id] };
    return new CanvasError('key-refused', message, { fix });
  }
}

/** Logins are not tried again: a host may lock the user out for it. */
const mayPass = (error: Error) =>
  !hasCode(error, 'key-refused', 'ssh-refused', 'no-program', 'bad-input', 'plain-http');
