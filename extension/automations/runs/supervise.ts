import { setTimeout as sleep } from 'node:timers/promises';
import { Phase } from './phases';
import { until } from '../../common/events';
import type { Conversation } from '../../conversations/conversation';

const TICK_MS = 2000;
const WAITING_TICK_MS = 5000;
/** A denial leaves the agent idle for a moment, until the window that denied lets it go on. */
const GRACE_MS = 3000;

export type Ending = 'finished' | 'failed' | 'stopped' | 'cancelled' | 'over-time' | 'left-waiting';

interface Bounds {
  workMs: number;
  deadline: number;
  /** Gives false once the run has been cancelled, by any client. */
  report: (phase: Phase) => Promise<boolean>;
}

/** Stays with a conversation until its run is over. Waiting, and a sleeping machine, do not count as work. */
export async function supervise(conversation: Conversation, { workMs, deadline, report }: Bounds): Promise<Ending> {
  const ending = endOf(conversation);
  ending.catch(() => {});
  for (let worked = 0; ;) {
    const { status, queued } = conversation.summary;
    const waits = status === 'waiting';
    if (!(await report(waits ? Phase.waiting : Phase.working))) return 'cancelled';
    if (Date.now() > deadline) return waits ? 'left-waiting' : 'over-time';
    if (!waits && worked >= workMs) return 'over-time';
    const ended = await Promise.race([ending, sleep(waits ? WAITING_TICK_MS : TICK_MS)]);
    if (ended) return ended;
    if (!waits && !queued) worked += TICK_MS;
  }
}

async function endOf(conversation: Conversation): Promise<Ending> {
  const execution = () => conversation.session.feed?.transcript.state.execution;
  for (;;) {
    const status = await conversation.settled();
    if (status === 'failed') return 'failed';
    if (status === 'waiting') {
      await until(conversation.onDidChange, () => conversation.summary.status !== 'waiting');
      continue;
    }
    if (execution() === 'finished') return 'finished';
    if (execution() === 'idle') await sleep(GRACE_MS);
    if (conversation.summary.status === 'idle' && execution() !== 'finished') return 'stopped';
  }
}
