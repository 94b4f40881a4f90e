import * as l10n from '@vscode/l10n';
import type { Listed, RunStatus } from './automations';

/** How a state is shown, in the tree and on the page alike. `color` is a theme colour. */
export interface Look {
  label: string;
  icon: string;
  color?: string;
}

const GOOD = 'testing.iconPassed';
const BAD = 'testing.iconFailed';
const WAITING = 'notificationsWarningIcon.foreground';

export const runLook = (status: RunStatus): Look =>
  ({
    queued: { label: l10n.t('Queued'), icon: 'watch' },
    running: { label: l10n.t('Running'), icon: 'loading~spin' },
    waiting: { label: l10n.t('Needs you'), icon: 'bell-dot', color: WAITING },
    succeeded: { label: l10n.t('Succeeded'), icon: 'pass', color: GOOD },
    failed: { label: l10n.t('Failed'), icon: 'error', color: BAD },
    cancelled: { label: l10n.t('Cancelled'), icon: 'circle-slash' },
    skipped: { label: l10n.t('Skipped'), icon: 'debug-step-over' },
  })[status];

export const healthLook = (health: Listed['health']): Look =>
  ({
    new: { label: l10n.t('No result yet'), icon: 'circle-large-outline' },
    healthy: { ...runLook('succeeded'), label: l10n.t('Healthy') },
    running: runLook('running'),
    waiting: runLook('waiting'),
    failing: { ...runLook('failed'), label: l10n.t('Failing') },
    off: { label: l10n.t('Off'), icon: 'debug-pause' },
  })[health];

export const isLive = (status: RunStatus) => status === 'queued' || status === 'running' || status === 'waiting';

export const moment = (time: number, language: string, timeZone?: string) =>
  new Date(time).toLocaleString(language, {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: new Date(time).getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    timeZone,
  });
