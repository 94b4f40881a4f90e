/** The automation service's own shapes, as far as we read them. */

export type ServiceTrigger =
  | { type: 'cron'; schedule: string; timezone?: string }
  | { type: 'event'; source: string; on: string | string[]; filter?: string | null };

export interface AutomationRecord {
  id: string;
  name: string;
  trigger: ServiceTrigger;
  tarball_path: string;
  entrypoint: string;
  /** Only the service's presets have one. */
  prompt: string | null;
  /** In seconds. */
  timeout: number | null;
  enabled: boolean;
  state?: 'ACTIVE' | 'INACTIVE' | 'DRAFT';
  disabled_reason?: string | null;
}

export interface RunRecord {
  id: string;
  status: 'PENDING' | 'RUNNING' | 'COMPLETED' | 'FAILED' | 'CANCELLED' | 'SKIPPED';
  trigger_source?: string | null;
  error_detail: string | null;
  current_phase?: string | null;
  conversation_id: string | null;
  cost?: number | null;
  bash_command_id?: string | null;
  created_at: string;
  started_at: string | null;
  completed_at: string | null;
}

export interface WebhookRecord {
  id: string;
  source: string;
  org_id: string;
  signature_header: string;
  event_id_header?: string | null;
}

export interface Capabilities {
  maxAutomationTimeoutSeconds: number;
  features: string[];
  /** `event` is absent until a webhook exists. */
  triggers: { event?: { filterFunctions: string[] } | null };
}

export interface Outcome {
  status: 'COMPLETED' | 'FAILED';
  conversation_id?: string;
  cost?: number;
  error?: string;
}
