import type { ConversationInfo } from '@openhands/typescript-client';
import type { AgentServerClient, OpenHandsClient } from '@openhands/typescript-client/clients';
import type { Event } from '../common/events';
import type { Disposable } from '../common/lifetime';
import type { Shell } from '../common/shell';
import type { Work } from '../common/work';

export type BackendState =
  { name: 'stopped' } | { name: 'starting'; message: string } | { name: 'ready' } | { name: 'failed'; error: Error };

/** A place where an Agent Server runs or can be started. */
export interface Backend {
  readonly id: string;
  readonly name: string;
  /** `container` is one checkout's own, and `projects` is the container of a folder of projects. */
  readonly kind: 'managed' | 'container' | 'projects' | 'attached' | 'ssh' | 'kubernetes' | 'cloud';
  readonly state: BackendState;
  /** Set while `state` is ready. A restart or a new key makes a new one. */
  readonly server: Server | undefined;
  readonly onDidChange: Event;
  /** Set where it exists for these conversations alone, and knows them with nothing running. */
  readonly conversations?: readonly ConversationInfo[];
  /** Installs, starts or dials as needed. Never opens a dialog. */
  connect(work?: Work): Promise<Server>;
  /** Resolves once an attempt that is under way has ended, either way. It starts nothing. */
  rested(): Promise<void>;
  /** The machine that holds its checkouts. Where that is this one, no server is started for it. */
  shell(): Promise<Shell>;
  /** The local command that opens an interactive shell in a folder there, for the kinds that have one. */
  terminalCommand?(directory: string): string[] | undefined;
  /** Starts the server and the service as needed. Fails with `no-automation` where there can be none. */
  automationService(work?: Work): Promise<AutomationService>;
  /** Starts nothing. `onDidChange` fires when one comes up. */
  runningAutomationService(): Promise<AutomationService | undefined>;
}

/** An automation service that answered. Its calls fail as those of a `Server` do. */
export interface AutomationService {
  /** Rooted at `/api/automation`. */
  readonly client: OpenHandsClient;
  /** The address under which this machine reaches `/api/automation`. */
  readonly origin: string;
  /** A port that takes webhook deliveries and nothing else. Only the managed backend has one. */
  readonly webhookOrigin?: string;
  /** Posts a raw body, which `client` cannot do, and gives the JSON answer. */
  upload<T>(path: string, body: Uint8Array, options: UploadOptions): Promise<T>;
}

export interface UploadOptions {
  contentType: string;
  params?: Record<string, string>;
  headers?: Record<string, string>;
}

/** A server that answered. Calls on `client` that fail give a `CanvasError`: `http-<status>` or `unreachable`. */
export interface Server {
  readonly client: AgentServerClient;
  readonly version: string;
  readonly capabilities: readonly string[];
  /** The machine as the agent sees it; for a container, its inside. */
  readonly shell: Shell;
  /** A conversation was made, changed or deleted, by anyone. Without an id, any number may have been. */
  readonly onDidChangeConversations: Event<string | undefined>;
  /** Every event after `afterSeq` (-1 for all), once and in order, through drops, sleep and oversized events. */
  follow(conversation: string, afterSeq: number, receive: (frame: SessionFrame) => void): Disposable;
  /** The command line that runs one of our companions there. It stays valid when the extension updates. */
  companion(name: 'gate' | 'runner', work?: Work): Promise<string[]>;
}

/** An event as the server sends it. */
export interface ServerEvent {
  id: string;
  kind: string;
  timestamp: string;
  source?: string;
  parent_id?: string | null;
  [field: string]: unknown;
}

export type SessionFrame =
  | { type: 'durable'; seq: number; event: ServerEvent }
  | { type: 'transient'; event: ServerEvent }
  | { type: 'delta'; item_id: string; attempt: number; order: number; kind: 'text' | 'reasoning'; content: string }
  | { type: 'item_aborted'; item_id: string }
  /** All that was in the log at this (re)connection has been delivered. */
  | { type: 'caught_up' }
  | { type: 'disconnected' }
  /** The conversation does not exist; nothing follows. */
  | { type: 'gone' };

/** A folder of this machine that a container sees at the same path. */
export interface Mount {
  path: string;
  readOnly: boolean;
}
