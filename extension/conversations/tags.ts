import * as v from 'valibot';

const PREFIX = 'canvas';
const FORMAT = '1';
/** The server's limit on a tag's value. A longer one continues under `key2`, `key3` and so on. */
const LONGEST_VALUE = 256;

/** A tag that was edited into nonsense elsewhere reads as absent. */
const lenient = <Schema extends v.GenericSchema>(schema: Schema) => v.fallback(v.optional(schema), undefined);
const json = <Schema extends v.GenericSchema>(schema: Schema) => lenient(v.pipe(v.string(), v.parseJson(), schema));
const text = lenient(v.string());

const Tags = v.object({
  title: text,
  folder: text,
  /** The working folder on the server's machine, where the agent sees it at another path. */
  directory: text,
  checkout: text,
  place: lenient(v.picklist(['folder', 'worktree', 'container'])),
  branch: text,
  agent: text,
  command: json(v.array(v.string())),
  model: text,
  approvals: lenient(v.picklist(['always', 'risky', 'never'])),
  parent: text,
  race: text,
  automation: text,
  plan: json(v.boolean()),
  pinned: json(v.boolean()),
  archived: json(v.boolean()),
  labels: json(v.array(v.string())),
  spendingCap: json(v.number()),
  /** The spans of the log, ends included, that rewinds dropped. */
  dropped: json(v.array(v.tuple([v.number(), v.number()]))),
});

/** What we add to a conversation. It lives on the server, so that every window agrees. */
export type Tags = v.InferOutput<typeof Tags>;

const keyOf = (name: string, part: number) => `${PREFIX}${name.toLowerCase()}${part > 1 ? part : ''}`;

function* keysIn(map: Record<string, string>, name: string): Generator<string> {
  for (let part = 1; keyOf(name, part) in map; part++) yield keyOf(name, part);
}

export function readTags(map: Record<string, string> = {}): Tags {
  const joined = (name: string) => [...keysIn(map, name)].map((key) => map[key]).join('') || undefined;
  return v.parse(Tags, Object.fromEntries(Object.keys(Tags.entries).map((name) => [name, joined(name)])));
}

/** The whole map after a change, since that is what the server takes. Other clients' tags stay. */
export function writeTags(change: Tags, current: Record<string, string> = {}): Record<string, string> {
  const map: Record<string, string> = { ...current, [`${PREFIX}format`]: FORMAT };
  for (const [name, value] of Object.entries(change)) {
    for (const key of keysIn(current, name)) delete map[key];
    if (value === undefined || value === false) continue;
    const encoded = typeof value === 'string' ? value : JSON.stringify(value);
    const parts = encoded.match(new RegExp(`.{1,${LONGEST_VALUE}}`, 'gsu')) ?? [];
    parts.forEach((part, index) => (map[keyOf(name, index + 1)] = part));
  }
  return map;
}
