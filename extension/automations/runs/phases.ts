/**
 * What the runner tells the service about a run. The service keeps a run's last phase, and other clients show it, so
 * these are both a stored format and English text. The service lets no run call itself skipped: one that is
 * cancelled in a skipping phase is.
 */
export const Phase = {
  queued: 'Waiting for earlier runs',
  starting: 'Starting the agent',
  working: 'Working',
  waiting: 'Waiting for approval',
  leftWaiting: 'Left waiting for approval',
  overlapped: 'Skipped: the previous run had not ended',
  notDue: 'Skipped: not due',
  changed: 'Finished with changes',
  unchanged: 'Finished with no changes',
  stopped: 'Stopped',
} as const;

export type Phase = (typeof Phase)[keyof typeof Phase];
