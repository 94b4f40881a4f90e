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
  /** It ended with changes, whatever has become of them. */
  changed?: boolean;
  /** Its work that still waits for review. */
  changes?: DiffStat;
}

export interface Automation {
  id: string;
  /** A backend's id. */
  backend: string;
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
  /** The next few runs of a schedule. */
  next: number[];
  /** Absent for a schedule, and for an event source that is built into the service. */
  webhook?: { url: string; signatureHeader: string; sample: string; onlyDeliveries: boolean };
}

interface SchedulePreview {
  words: string;
  timezone: string;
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
  /** It ships a program, where others ship a prompt. */
  script: boolean;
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
  unsynced: number;
  syncedAt?: number;
  error?: string;
}

export interface Dashboard {
  automations: Listed[];
  /** The backends that may hold automations. */
  backends: { id: string; name: string; local: boolean; problem?: Problem }[];
}

/** The page's subjects are an automation's id, `form/<token>`, `catalogue/<entry>` and `sync`. */
export interface AutomationsHost {
  dashboard(): Promise<Dashboard>;
  /** The service pushes nothing, so a page that is in view asks for a fresh look. */
  refresh(): Promise<void>;
  choices(): Promise<{ agents: string[]; folders: string[] }>;
  templates(): Template[];
  catalogue(): Promise<CatalogueEntry[]>;
  /** Opens what comes next: a filled form, the new automation, or a conversation. */
  useCatalogue(entry: string, values: Record<string, string>, backend: string): Promise<void>;
  /** What a form holds. The token of a form that edits an automation is its id. */
  form(token: string): Promise<AutomationDraft>;
  /** The host holds what is typed, since a hidden page is destroyed. Without a draft, forgets it. */
  keepForm(token: string, draft?: AutomationDraft): void;
  preview(schedule: Schedule): Promise<SchedulePreview>;
  pickFolder(backend: string | undefined): Promise<string | undefined>;
  /** Gives the automation's id. */
  save(token: string, draft: AutomationDraft): Promise<string>;
  detail(automation: string): Promise<AutomationDetail>;
  runs(automation: string, count: number): Promise<{ runs: Run[]; more: boolean }>;
  /** Runs `agentCanvas.<name>`, which asks and reports for itself. */
  command(name: AutomationCommand, target?: AutomationTarget): void;
  /** Says whether the event started a run. */
  sendTestEvent(automation: string, body: string): Promise<boolean>;
  gitSync(backend: string): Promise<GitSyncStatus>;
  configureGitSync(backend: string, settings: GitSync): Promise<void>;
  /** Asks in the editor, so that the value never enters the page. */
  setGitSyncSecret(backend: string, secret: 'token' | 'encryption_key'): Promise<void>;
  syncNow(backend: string): Promise<void>;
}

/** What a command is about. Rows of the tree have this shape. */
export interface AutomationTarget {
  automation?: string;
  run?: string;
  conversation?: string;
}

export const automationCommands = [
  'runAutomation',
  'enableAutomation',
  'disableAutomation',
  'duplicateAutomation',
  'deleteAutomation',
  'exportAutomation',
  'importAutomation',
  'describeAutomation',
  'exportRuns',
  'cancelRun',
  'showRunLog',
  'debugRun',
  'copyWebhookSecret',
  'rotateWebhookSecret',
  'addBackend',
  'open',
  'review',
] as const;

export type AutomationCommand = (typeof automationCommands)[number];

export interface AutomationsView {
  changed(): void;
}

export const automationsChannel: Channel<AutomationsHost, AutomationsView> = { name: 'automations' };
