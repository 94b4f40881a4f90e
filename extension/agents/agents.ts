import type { Server } from '../backends/backend';
import type { Event } from '../common/events';
import type { Work } from '../common/work';
import type { AgentChoice } from '../protocol/conversation';

export interface Agent {
  /** `resolve` finds it again by this. An ad-hoc command is named for its program, and is not found again. */
  name: string;
  kind: 'openhands' | 'acp';
  model?: string;
  /** Whether it has the credentials that it needs. */
  ready: boolean;
}

/** How to start an ACP program. The gate goes around it. */
export interface AcpLaunch {
  kind: 'acp';
  /** The id of its preset; absent for a custom command. */
  preset?: string;
  command: string[];
  /** Settings that are not secret. */
  env: Record<string, string>;
  /** Its credentials, and the secrets that its profile names, by variable. */
  secrets: Record<string, string>;
  model?: string;
  /** More fields for the ACP agent's settings, such as `mcp_config`. */
  settings?: Record<string, unknown>;
}

export interface OpenHandsLaunch {
  kind: 'openhands';
  /** Fields for the create request: the profile, the model and secrets. */
  request: Record<string, unknown>;
}

export declare class Agents {
  readonly onDidChange: Event;
  /** The default comes first. Needs no server. */
  list(): Promise<Agent[]>;
  /** The default when nothing is chosen. Throws, with a fix, when it is unknown or not set up. Needs no server. */
  resolve(choice?: AgentChoice): Promise<Agent>;
  /** Downloads the agent and fills the server's store as needed. */
  launch(
    choice: AgentChoice | undefined,
    server: Server,
    options: { model?: string; plan?: boolean },
    work?: Work,
  ): Promise<AcpLaunch | OpenHandsLaunch>;
  /** Called before each run: gives the conversation credentials that have changed. Costs nothing when none have. */
  refresh(agent: string, server: Server, conversation: { id: string; model?: string }): Promise<void>;
  models(agent: string, server: Server, work?: Work): Promise<{ id: string; label: string }[]>;
  switchModel(agent: string, server: Server, conversation: string, model: string): Promise<void>;
}
