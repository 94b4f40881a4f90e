import type { Channel } from './channel';
import type { DiffStat, Task } from './conversation';
import type { Problem } from './problem';

export interface Schedule {
  cron: string;
  /** An IANA name. By default, the user's. */
  timezone?: string;
}

export interface WebhookTrigger {
  webhook: 'github' | 'generic';
  /** Patterns such as `pull_request.opened` or `issues.*`. By default, every event. */
  events?: string[];
  /** A JMESPath expression over the body. */
  filter?: string;
}

/** All that the user decides about an automation. */
export interface AutomationDraft {
  name: string;
  task: Task;
  trigger: Schedule | WebhookTrigger;
  /** Minutes of work. Time spent waiting is not counted. */
  timeLimit?: number;
  /** On by default. */
  enabled?: boolean;
}

export interface AutomationRef {
  /** A backend's id. */
  backend: string;
  id: string;
}

export type RunStatus = 'queued' | 'running' | 'waiting' | 'succeeded' | 'failed' | 'cancelled' | 'skipped';

export interface Run {
  id: string;
  status: RunStatus;
  cause: 'schedule' | 'webhook' | 'manual';
  createdAt: number;
  endedAt?: number;
  cost?: number;
  /** Why it failed or was skipped, or how it ended. */
  detail?: string;
  conversation?: string;
  /** Its work that still waits for review. */
  changes?: DiffStat;
}

export interface Automation extends AutomationRef {
  name: string;
  enabled: boolean;
  /** Made by another client, such as OpenHands Agent Canvas. It runs its own code. */
  foreign: boolean;
  trigger: Schedule | WebhookTrigger;
  /** Why the service turned it off. */
  pausedBecause?: string;
  /** The latest few, newest first. */
  runs: Run[];
}

/** An automation as lists show it. */
export interface Listed extends Automation {
  /** The trigger in words. */
  when: string;
  nextRun?: number;
  health: 'new' | 'healthy' | 'running' | 'waiting' | 'failing' | 'off';
}

export interface AutomationDetail {
  draft: AutomationDraft;
  /** Absent for a schedule, and for an event source that is built into the service. */
  webhook?: { url: string; signatureHeader: string; sample: string; onlyDeliveries: boolean };
}

export interface SchedulePreview {
  words: string;
  next: number[];
}

export interface Template {
  id: string;
  icon: string;
  description: string;
  draft: AutomationDraft;
}

export interface CatalogueField {
  name: string;
  label: string;
  help: string;
  value: string;
  multiline: boolean;
  options?: { value: string; label: string }[];
}

/** An entry of the OpenHands catalogue. Without `fields`, an agent sets it up in a conversation. */
export interface CatalogueEntry {
  id: string;
  name: string;
  description: string;
  /** The services that it must be able to reach. */
  needs: string[];
  fields?: CatalogueField[];
}

export interface GitSync {
  enabled: boolean;
  repository: string;
  branch: string;
  folder: string;
  /** 0 syncs only when asked. */
  everyMinutes: number;
}

export interface GitSyncStatus extends GitSync {
  encrypted: boolean;
  busy: boolean;
  unsynced: number;
  syncedAt?: number;
  error?: string;
}

export interface Dashboard {
  automations: Listed[];
  /** The backends that may hold automations. */
  backends: { id: string; name: string; local: boolean; problem?: Problem }[];
}

export interface AutomationsHost {
  dashboard(): Dashboard;
  /** What the form can offer. */
  choices(): { agents: string[]; folders: string[] };
  templates(): Template[];
  catalogue(): CatalogueEntry[];
  /** Gives the subject of a filled form, or nothing when a conversation was opened instead. */
  useCatalogue(entry: string, values: Record<string, string>): string | undefined;
  /** The form's content for a subject such as `draft/<token>`. */
  draft(token: string): AutomationDraft;
  preview(schedule: Schedule): SchedulePreview;
  pickFolder(): string | undefined;
  save(draft: AutomationDraft, existing?: AutomationRef): AutomationRef;
  detail(automation: AutomationRef): AutomationDetail;
  runs(automation: AutomationRef, count: number): { runs: Run[]; more: boolean };
  /** Runs `agentCanvas.<name>`, which asks and reports for itself. */
  command(name: AutomationCommand, target?: AutomationRef & { run?: string }): void;
  openConversation(id: string, review: boolean): void;
  /** Says whether the event started a run. */
  sendTestEvent(automation: AutomationRef, body: string): boolean;
  gitSync(backend: string): GitSyncStatus;
  configureGitSync(backend: string, settings: GitSync): void;
  /** Asks in the editor, so that the value never enters the page. */
  setGitSyncSecret(backend: string, secret: 'token' | 'encryption_key'): void;
  syncNow(backend: string): void;
}

export type AutomationCommand =
  | 'runAutomation'
  | 'enableAutomation'
  | 'disableAutomation'
  | 'duplicateAutomation'
  | 'deleteAutomation'
  | 'exportAutomation'
  | 'importAutomation'
  | 'describeAutomation'
  | 'exportRuns'
  | 'cancelRun'
  | 'showRunLog'
  | 'debugRun'
  | 'copyWebhookSecret'
  | 'rotateWebhookSecret'
  | 'addRemoteBackend';

export interface AutomationsView {
  changed(): void;
}

export const automationsChannel: Channel<AutomationsHost, AutomationsView> = { name: 'automations' };
