import { setTimeout as sleep } from 'node:timers/promises';
import type { Server, ServerEvent } from '../backends/backend';

/** A snapshot can overtake the events that explain it, or be overtaken by them, but not by this much. */
const GRACE_MS = 1000;

/** The status in a snapshot, which the server sends from memory to each new socket and at the end of each run. */
export const statusIn = ({ key, value }: ServerEvent) =>
  key === 'full_state' ? (value as { execution_status?: string }).execution_status : undefined;

/**
 * Whether the server still holds a status a moment later, with nothing logged after `seq`. A server whose disk is full
 * ends a run in memory alone. Its routes answer from that disk, so only a new socket can tell.
 */
export async function staysUnlogged(server: Server, id: string, seq: number, status: string): Promise<boolean> {
  await sleep(GRACE_MS, undefined, { ref: false });
  return new Promise((resolve) => {
    const socket = server.follow(id, seq, (frame) => {
      if (frame.type === 'caught_up') return;
      socket.dispose();
      resolve(frame.type === 'transient' && statusIn(frame.event) === status);
    });
  });
}
