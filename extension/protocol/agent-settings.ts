import type {
  Access,
  Connection,
  ConnectionDraft,
  Model,
  ModelDraft,
  Options,
  Profile,
  ProfileDraft,
  Secret,
} from './agents';
import type { Channel } from './channel';

/** Which fields have a stored key. The keys themselves never come back to a page. */
export type WithKeys<T> = T & { stored: string[] };

export interface CredentialField {
  variable: string;
  kind: 'key' | 'token' | 'file' | 'url' | 'setting';
}

export interface PresetView {
  id: string;
  name: string;
  credentials: CredentialField[];
}

export interface AgentView extends WithKeys<Omit<Profile, 'command'>> {
  command?: string;
  builtIn: boolean;
  /** A built-in agent that has been edited. */
  edited: boolean;
  isDefault: boolean;
  access: Access;
  /** Those of its credentials that are no secret, such as a base URL. */
  plain: Record<string, string>;
}

/** A field of the server's settings schema. */
export interface SchemaField {
  key: string;
  label: string;
  description?: string | null;
  value_type: string;
  default: unknown;
  prominence: string;
  depends_on: string[];
  secret: boolean;
  choices: { value: string; label: string }[];
}

export interface ModelOffer {
  id: string;
  label: string;
}

/** What a backend offers to the form of an agent. */
export interface AgentChoices {
  tools: { name: string; description: string; standard: boolean }[];
  mcpServers: string[];
  fields: SchemaField[];
}

export interface ChatGptStatus {
  connected: boolean;
  account?: string;
  models: string[];
}

/** Calls that name a backend connect to it, and the others need no server. */
export interface ModelsHost {
  models(): Promise<{ models: WithKeys<Model>[]; connections: WithKeys<Connection>[] }>;
  providers(backend: string): Promise<string[]>;
  providerModels(backend: string, provider: string): Promise<string[]>;
  modelFields(backend: string): Promise<SchemaField[]>;
  editorModels(): Promise<ModelOffer[]>;
  /** Asks the addresses of the setting `localModelServers`, and is called only at the user's request. */
  localModels(): Promise<{ baseUrl: string; models: string[] }[]>;
  chatGpt(backend: string): Promise<ChatGptStatus>;
  signInToChatGpt(backend: string): Promise<void>;
  signOutOfChatGpt(backend: string): Promise<void>;
  testModel(backend: string, draft: ModelDraft): Promise<void>;
  saveModel(draft: ModelDraft): Promise<Model>;
  saveConnection(draft: ConnectionDraft): Promise<Connection>;
  makeDefaultModel(id: string): Promise<void>;
  /** Deletes a model or a connection, once the user has confirmed. */
  deleteModel(id: string, name: string): Promise<void>;
}

export interface AgentsHost {
  agents(backend: string): Promise<{ agents: AgentView[]; presets: PresetView[]; canSignIn: boolean }>;
  /** The names of those that another client made. */
  backendAgents(backend: string): Promise<string[]>;
  agentChoices(backend: string): Promise<AgentChoices>;
  /** Downloads and starts the agent, to ask it. */
  agentModels(backend: string, id: string): Promise<ModelOffer[]>;
  /** Resolves to whether there was a key that could be tried. */
  testAgent(backend: string, draft: ProfileDraft): Promise<boolean>;
  saveAgent(draft: ProfileDraft): Promise<Profile>;
  makeDefaultAgent(id: string): Promise<void>;
  deleteAgent(id: string, name: string): Promise<void>;
  signIn(id: string): Promise<void>;
  /** Settings that the server keeps for all of its OpenHands agents. */
  backendOptions(backend: string): Promise<{ fields: SchemaField[]; values: Options; stored: string[] }>;
  saveBackendOptions(backend: string, values: Options): Promise<void>;
}

export interface SecretsHost {
  secrets(): Promise<(Secret & { usedBy: string[] })[]>;
  saveSecret(secret: Secret & { value: string }): Promise<void>;
  deleteSecret(name: string): Promise<void>;
  importSecrets(): Promise<void>;
  /** Empty for a managed backend that is not running, which is not started for this. */
  backendSecrets(backend: string): Promise<Secret[]>;
  copySecret(backend: string, name: string): Promise<void>;
  deleteBackendSecret(backend: string, name: string): Promise<void>;
}

export const agentSettingsChannel: Channel<ModelsHost & AgentsHost & SecretsHost, { changed(): void }> = {
  name: 'agent-settings',
};
