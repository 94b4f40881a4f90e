import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import type { Shell } from '../common/shell';
import type { LocalBackend } from './backends';
import { BaseBackend } from './base-backend';
import { Companions } from './companions';
import { hasEnabledAutomations } from './managed/automation-database';
import type { Address } from './server/address';
import type { Connection } from './server/connection';

/** The server that started this process, as a companion sees it: on the same machine, and not ours to start. */
export class BesideBackend extends BaseBackend implements LocalBackend {
  readonly id = 'local';
  readonly kind = 'managed';
  readonly name = l10n.t('Local');

  constructor(
    private readonly address: Address,
    private readonly machine: Shell,
  ) {
    super();
  }

  override async shell(): Promise<Shell> {
    return this.machine;
  }

  hasEnabledAutomations(): Promise<boolean> {
    return hasEnabledAutomations(this.machine.home);
  }

  protected async open(): Promise<Connection> {
    const { Connection } = await import('./server/connection');
    const error = new CanvasError('key-refused', l10n.t('The Agent Server has restarted with a new key.'));
    return Connection.open({
      name: this.name,
      address: { ...this.address, url: this.address.url.replace(/\/$/, '') },
      companions: new Companions(),
      shell: () => this.machine,
      onKeyRefused: () => this.enter({ name: 'failed', error }),
    });
  }
}
