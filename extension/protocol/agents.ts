/** Keys by field. A text replaces the stored key, `null` removes it, and a missing or empty field keeps it. */
export type KeyChanges = Record<string, string | null>;

/** Values for the fields of one of the server's schemas, where they differ from its defaults. */
export type Options = Record<string, unknown>;

/** A model that the OpenHands agent can use. */
export interface Model {
  id: string;
  name: string;
  /** A provider's API, a ChatGPT subscription, or a model that the editor has. */
  source: 'api' | 'chatgpt' | 'editor';
  /** For an API, `provider/model`. */
  model: string;
  baseUrl?: string;
  /** The id of the connection that gives it a key and a base URL. */
  connection?: string;
  options: Options;
}

/** One key and base URL that several models share. */
export interface Connection {
  id: string;
  name: string;
  baseUrl?: string;
}

export interface Profile {
  id: string;
  name: string;
  kind: 'openhands' | 'acp';
  /** For OpenHands the id of a `Model`, for an ACP agent one of its own. Absent for the default. */
  model?: string;
  secrets: string[];
  /** Absent for all that the backend has. */
  mcpServers?: string[];

  /** OpenHands only. Absent for the server's standard set. */
  tools?: string[];
  persona?: string;
  instructions?: string;
  /** By the schema's keys, such as `condenser.max_size`. */
  options: Options;

  /** ACP only. */
  preset?: string;
  /** Runs in place of the preset's download. */
  command?: string[];
  env: Record<string, string>;
}

export interface Secret {
  name: string;
  description?: string;
}

/** Without an `id` it is new, and `copyOf` then names the entry whose keys it starts with. */
type Draft<T> = Partial<T> & { keys?: KeyChanges; copyOf?: string };

export type ModelDraft = Draft<Model> & Pick<Model, 'model'>;
export type ConnectionDraft = Draft<Connection> & Pick<Connection, 'name'>;
/** `command` may be a line as typed into a terminal, and `env` lines of `NAME=value`. */
export type ProfileDraft = Draft<Omit<Profile, 'command' | 'env'>> & {
  name: string;
  command?: string | string[];
  env?: string | Record<string, string>;
};

/** How an ACP agent will prove who it is. */
export interface Access {
  ready: boolean;
  signedIn: boolean;
  /** Says which credential applies, and which are passed over. */
  summary: string;
}
