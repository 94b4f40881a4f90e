import type { Disposable } from '../common/lifetime';
import type { BackendState } from './backend';
import { BaseBackend } from './base-backend';
import { pollConversations } from './remote/poll';
import type { Connection } from './server/connection';

/** A server that is started on demand, has no automation service, and cannot call us. */
export abstract class BareBackend extends BaseBackend {
  private polling?: Disposable;

  /** Learns of its conversations' changes, until the first failure or until it is no longer ready. */
  protected poll(connection: Connection, failed: () => unknown): void {
    this.polling = pollConversations(connection.client, (id) => connection.changes.fire(id), failed);
  }

  /** The next `connect` starts it again. */
  protected lose(connection: Connection): void {
    if (this.server === connection) this.enter({ name: 'stopped' });
  }

  protected override enter(state: BackendState, server?: Connection): void {
    if (state.name !== 'ready') this.polling?.dispose();
    super.enter(state, server);
  }
}
