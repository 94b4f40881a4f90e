import * as l10n from '@vscode/l10n';
import { CanvasError, isCancellation } from '../common/errors';
import { Emitter } from '../common/events';
import type { Disposable } from '../common/lifetime';
import type { Shell } from '../common/shell';
import type { Work } from '../common/work';
import type { AutomationService, Backend, BackendState, Server } from './backend';
import type { Connection } from './server/connection';
import { SharedWork } from './shared-work';

/** The states that every kind of backend goes through. A kind says how to `open` its connection. */
export abstract class BaseBackend implements Backend, Disposable {
  abstract readonly id: string;
  abstract readonly name: string;
  abstract readonly kind: Backend['kind'];
  state: BackendState = { name: 'stopped' };
  server: Connection | undefined;
  protected readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  protected readonly connecting = new SharedWork((work) => this.attempt(work));

  async connect(work?: Work): Promise<Server> {
    return this.server ?? this.connecting.join(work);
  }

  rested(): Promise<void> {
    return this.connecting.ended();
  }

  async shell(): Promise<Shell> {
    return (await this.connect()).shell;
  }

  async automationService(): Promise<AutomationService> {
    throw new CanvasError('no-automation', l10n.t('{0} has no automation service.', this.name));
  }

  async runningAutomationService(): Promise<AutomationService | undefined> {
    return undefined;
  }

  dispose(): void {
    void this.connecting.cancel();
    this.enter({ name: 'stopped' });
  }

  protected abstract open(work: Required<Work>): Promise<Connection>;

  /** Ends the connection that there was. */
  protected enter(state: BackendState, server?: Connection): void {
    this.server?.dispose();
    this.server = server;
    this.state = state;
    this.changed.fire();
  }

  private async attempt({ signal, report }: Required<Work>): Promise<Connection> {
    const progress = (message: string) => {
      report(message);
      if (!signal.aborted) this.enter({ name: 'starting', message });
    };
    try {
      const server = await this.open({ signal, report: progress });
      if (signal.aborted) server.dispose();
      signal.throwIfAborted();
      this.enter({ name: 'ready' }, server);
      return server;
    } catch (error) {
      this.enter(
        signal.aborted || isCancellation(error) ? { name: 'stopped' } : { name: 'failed', error: error as Error },
      );
      throw error;
    }
  }
}
