import type { Channel } from './channel';

/** A variable or a header. Values only travel to the host: without one, the stored value stays. */
export interface McpValue {
  name: string;
  value?: string;
  /** The stored name, which the value is taken from. */
  stored?: string;
  hint?: string;
  required?: boolean;
}

/** A server as a form shows it. Parts of `args` and `url` that hold credentials are replaced by dots. */
export interface McpDraft {
  name: string;
  transport: 'stdio' | 'http' | 'sse';
  command: string;
  args: string[];
  cwd: string;
  url: string;
  /** Environment variables for a command, and headers otherwise. */
  values: McpValue[];
  /** `other` is a kind that another client stored, and is left as it is. */
  auth: 'none' | 'bearer' | 'oauth' | 'other';
  /** The bearer token, or the OAuth client's secret. When empty, the stored one stays. */
  secret: string;
  clientId: string;
  scopes: string;
}

export const emptyMcpDraft: McpDraft = {
  name: '',
  transport: 'stdio',
  command: '',
  args: [],
  cwd: '',
  url: '',
  values: [],
  auth: 'none',
  secret: '',
  clientId: '',
  scopes: '',
};

export type McpHealth = { tools: string[] } | { error: string };

export interface McpEntry {
  draft: McpDraft;
  enabled: boolean;
  needsSignIn: boolean;
  /** The result of this window's latest test. */
  health?: McpHealth;
}

/** A server of the catalogue, with a draft for each way to connect. */
export interface McpOffer {
  name: string;
  description: string;
  docs: string;
  ways: { draft: McpDraft; hints: string[] }[];
}

export interface McpHost {
  list(backend: string): Promise<McpEntry[]>;
  offers(): Promise<McpOffer[]>;
  /** Gives the name that it was saved under. */
  save(backend: string, draft: McpDraft, isNew: boolean): Promise<string>;
  test(backend: string, name: string): Promise<unknown>;
  signIn(backend: string, name: string): Promise<void>;
  setEnabled(backend: string, name: string, enabled: boolean): Promise<void>;
  remove(backend: string, name: string): Promise<void>;
  /** Asks which servers of the workspace's files to take, and gives their names. */
  importFiles(backend: string): Promise<string[]>;
}

export const mcpChannel: Channel<McpHost, object> = { name: 'mcp' };
