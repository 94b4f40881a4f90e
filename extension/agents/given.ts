import type { Server } from '../backends/backend';

/**
 * A server that reloads a conversation, after a restart or 20 idle minutes, goes back to the secrets that it was
 * created with. So later ones are taken to be in place only on the same connection, and within this time of a run.
 */
const TRUSTED_FOR_MS = 10 * 60_000;

/** Remembers which revision of the definitions each conversation has its credentials from. */
export class Given {
  private readonly entries = new Map<string, { revision: string; later?: { server: WeakRef<Server>; at: number } }>();

  atLaunch(conversation: string, revision: string): void {
    this.entries.set(conversation, { revision });
  }

  later(conversation: string, revision: string, server: Server): void {
    this.entries.set(conversation, { revision, later: { server: new WeakRef(server), at: Date.now() } });
  }

  forget(conversation: string): void {
    this.entries.delete(conversation);
  }

  /** Asked before a run, which keeps the conversation loaded. */
  isCurrent(conversation: string, revision: string, server: Server): boolean {
    const entry = this.entries.get(conversation);
    if (entry?.revision !== revision) return false;
    if (!entry.later) return true;
    if (entry.later.server.deref() !== server || Date.now() - entry.later.at > TRUSTED_FOR_MS) return false;
    entry.later.at = Date.now();
    return true;
  }
}
