import * as v from 'valibot';
import type { Format } from '../../common/stored';
import type { Connection, Model, Profile, Secret } from '../../protocol/agents';
import { presets } from '../acp/presets';

/** All that the user has set up. It holds no key. */
export interface Definitions {
  /** Sets what we put in a server's store apart from what others put there. */
  installation: string;
  /** New with every change. */
  revision: string;
  defaultAgent?: string;
  /** The first is the default. */
  models: Model[];
  connections: Connection[];
  /** The user's own, and those built-in ones that were edited. */
  profiles: (Profile & { formerNames?: string[] })[];
  secrets: Secret[];
  /** By profile, every variable that it was ever given: those that it has lost are taken from its conversations. */
  everGiven: Record<string, string[]>;
  /** By owner and field, the name under which the vault holds a key. A new value gets a new name. */
  keys: Record<string, Record<string, string>>;
}

/** The owner of the keys that are the user's named secrets. */
export const SECRETS = 'secrets';

const text = v.optional(v.string());
const texts = v.array(v.string());
const byName = v.record(v.string(), v.string());
const named = { id: v.string(), name: v.string() };
const options = v.record(v.string(), v.unknown());

const ModelSchema = v.object({
  ...named,
  source: v.picklist(['api', 'chatgpt', 'editor']),
  model: v.string(),
  baseUrl: text,
  connection: text,
  options,
});

export const format: Format<Definitions> = {
  version: 1,
  schema: v.object({
    installation: v.string(),
    revision: v.string(),
    defaultAgent: text,
    models: v.array(ModelSchema),
    connections: v.array(v.object({ ...named, baseUrl: text })),
    profiles: v.array(
      v.object({
        ...named,
        formerNames: v.optional(texts),
        kind: v.picklist(['openhands', 'acp']),
        model: text,
        secrets: texts,
        mcpServers: v.optional(texts),
        tools: v.optional(texts),
        persona: text,
        instructions: text,
        options,
        preset: text,
        command: v.optional(texts),
        env: byName,
      }),
    ),
    secrets: v.array(v.object({ name: v.string(), description: text })),
    everGiven: v.record(v.string(), texts),
    keys: v.record(v.string(), byName),
  }),
};

export function noDefinitions(): Definitions {
  return {
    installation: '',
    revision: '',
    models: [],
    connections: [],
    profiles: [],
    secrets: [],
    everGiven: {},
    keys: {},
  };
}

export const keyFields = (definitions: Definitions, owner: string) => Object.keys(definitions.keys[owner] ?? {});

/** Where a key belongs. */
export interface Slot {
  owner: string;
  field: string;
}

export function slotsOf(definitions: Definitions): Slot[] {
  return Object.keys(definitions.keys).flatMap((owner) =>
    keyFields(definitions, owner).map((field) => ({ owner, field })),
  );
}

/** A credential that is no secret, such as a base URL: it may be shown, and is not masked. */
export function isPlain({ owner, field }: Slot): boolean {
  const kind = presets.flatMap(({ credentials }) => credentials).find(({ variable }) => variable === field)?.kind;
  return owner !== SECRETS && (kind === 'url' || kind === 'setting');
}

/** Replaces the entry that has the same id, or adds it. */
export function put<T extends { id: string }>(entries: T[], entry: T): void {
  const position = entries.findIndex(({ id }) => id === entry.id);
  entries[position < 0 ? entries.length : position] = entry;
}
