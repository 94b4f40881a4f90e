import type { Task } from '../protocol/conversation';

export type Trigger =
  { cron: string; timezone?: string } | { webhook: 'github' | 'generic'; secret?: string; filter?: string };

export declare class Automations {
  create(automation: { name: string; task: Task; trigger: Trigger }): Promise<{ id: string; webhookUrl?: string }>;
}
