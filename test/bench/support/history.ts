import { randomUUID } from 'node:crypto';
import { linkSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ServerEvent } from '../../../extension/backends/backend';
import { layoutOf } from '../../../extension/backends/managed/layout';
import { LocalShell } from '../../../extension/common/local-shell';
import { shared } from '../../support/lifecycle';
import { scriptedModel } from '../../support/model';
import { createFile, editFile, runCommand } from '../../support/openhands-tools';
import { createRepository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { sharedBackends } from '../../support/server';
import { until } from '../../support/until';
import { replies } from './texts';

export interface Past {
  id: string;
  title: string;
  events: number;
  /** Words that only its first message has, and words that only its last reply has. */
  first: string;
  last: string;
}

const STATE_UPDATE = 'ConversationStateUpdateEvent';
const IDS = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|call_[\da-f]{8}/g;

export function past(title: string, events: number): Past {
  const id = randomUUID();
  return { id, title, events, first: `Begin${id.slice(0, 8)}`, last: `Ended${id.slice(0, 8)}` };
}

const three = (name: string, events: number) => ['A', 'B', 'C'].map((letter) => past(`${name} ${letter}`, events));

/** Three of each size, since only the first opening of a conversation counts as one. */
export const bySize = { 50: three('Short', 50), 1000: three('Long', 1000), 10_000: three('Huge', 10_000) };
export const spare = three('Spare', 50);
const named = [...Object.values(bySize).flat(), ...spare];
export const oldest = past('Oldest of all', 10_000);

/** 500, the newest first. */
export const history = [
  ...named,
  ...Array.from({ length: 499 - named.length }, (_, index) => past(`Earlier task ${index}.`, 50)),
  oldest,
];

export const managedConversations = () => join(layoutOf(new LocalShell().home).server, 'conversations');

/** Two real turns, each with a command, a new file, an edit and a reply, as the server stored them. */
export const seed = shared(async () => {
  const [{ managed }, model] = await Promise.all([sharedBackends(), scriptedModel()]);
  const { client } = await managed.connect();
  const { root } = createRepository();
  const { id } = await client.post<{ id: string }>('/api/conversations', {
    agent: {
      kind: 'Agent',
      llm: { ...model.llm, usage_id: 'agent' },
      tools: [{ name: 'terminal' }, { name: 'file_editor' }],
    },
    workspace: { kind: 'LocalWorkspace', working_dir: root },
    autotitle: false,
  });
  for (const [turn, text] of ['FIRST_WORDS Add a parser.', 'Now check the sizes.'].entries()) {
    const file = join(root, `parser${turn}.ts`);
    const script = model.script(
      runCommand('seq 20'),
      createFile(file, replies.short),
      editFile(file, 'Step 1', 'Step 2'),
      {
        text: `${replies.short}\n\nLAST_WORDS`,
      },
    );
    await client.post(`/api/conversations/${id}/events`, {
      role: 'user',
      content: [{ type: 'text', text: script.prompt(text) }],
      run: true,
    });
    const isOver = async () => (await client.conversations.getConversation(id)).execution_status === 'finished';
    await until(async () => script.requests.length === 4 && isOver(), 'a turn', 120_000);
  }
  const info = await client.conversations.getConversation(id);
  await managed.stop();

  const folder = join(scratchFolder('seed'), 'conversation');
  renameSync(join(managedConversations(), id.replaceAll('-', '')), folder);
  const read = (...path: string[]) => JSON.parse(readFileSync(join(folder, ...path), 'utf8'));
  const names = readdirSync(join(folder, 'events'))
    .filter((name) => name.endsWith('.json'))
    .sort();
  const events: ServerEvent[] = names.map((name) => read('events', name));
  const second = events.findLastIndex(({ kind, source }) => kind === 'MessageEvent' && source === 'user');
  const filler = events.findLast(({ key }) => key === 'stats')!;
  return {
    root,
    info,
    meta: read('meta.json'),
    state: read('base_state.json'),
    turns: [events.slice(0, second), events.slice(second)],
    filler,
  };
});

type Seed = Awaited<ReturnType<typeof seed>>;

/** The seed's first turn, then its second again and again with new ids, then state updates up to the exact count. */
export function eventsOf(
  { turns, filler }: Seed,
  { events: count, first, last }: Past,
  endedAt: number,
): ServerEvent[] {
  const [opening, repeated] = turns.map((turn) => JSON.stringify(turn));
  const repeats = Math.floor((count - turns[0].length) / turns[1].length);
  const padding = count - turns[0].length - repeats * turns[1].length;
  const parts = [
    opening.replace('FIRST_WORDS', first),
    ...Array(repeats).fill(repeated),
    ...Array(padding).fill(JSON.stringify([filler])),
  ];
  const events = parts.flatMap((part, index): ServerEvent[] => {
    const fresh = new Map<string, string>();
    const renew = (id: string) =>
      fresh.get(id) ?? fresh.set(id, id.startsWith('call_') ? `call_${randomUUID()}` : randomUUID()).get(id)!;
    return JSON.parse(part.replaceAll(IDS, renew).replace('LAST_WORDS', index === repeats ? last : 'That is done.'));
  });
  let parent: string | undefined;
  for (const [index, event] of events.entries()) {
    // The server writes its local time, with no zone.
    const at = new Date(endedAt - (count - index) * 1000);
    event.timestamp = new Date(+at - at.getTimezoneOffset() * 60_000).toISOString().replace('Z', '000');
    event.parent_id = parent;
    if (event.kind !== STATE_UPDATE) parent = event.id;
  }
  return events;
}

/** Writes a conversation into each server's folder, as that server would have left it. They share the events' files. */
export function writePast(from: Seed, one: Past, endedAt: number, servers: string[]): void {
  const events = eventsOf(from, one, endedAt);
  const folders = servers.map((server) => join(server, one.id.replaceAll('-', '')));
  const time = new Date(endedAt).toISOString();
  for (const folder of folders) {
    mkdirSync(join(folder, 'events'), { recursive: true });
    const meta = { ...from.meta, id: one.id, title: one.title, created_at: time, updated_at: time };
    const state = {
      ...from.state,
      id: one.id,
      persistence_dir: folder,
      last_user_message_id: events.findLast(({ source }) => source === 'user')!.id,
      leaf_event_id: events.findLast(({ kind }) => kind !== STATE_UPDATE)!.id,
    };
    writeFileSync(join(folder, 'meta.json'), JSON.stringify(meta));
    writeFileSync(join(folder, 'base_state.json'), JSON.stringify(state));
    writeFileSync(join(folder, 'events', `.eventlog-len-${events.length}.marker`), '');
  }
  for (const [index, event] of events.entries()) {
    const [file, ...links] = folders.map((folder) =>
      join(folder, 'events', `event-${String(index).padStart(5, '0')}-${event.id}.json`),
    );
    writeFileSync(file, JSON.stringify(event));
    for (const link of links) linkSync(file, link);
  }
}

export const canvasState = () => join(homedir(), '.openhands', 'agent-canvas');
export const canvasConversations = () => join(canvasState(), 'dev_conversations');

/** Gives both products the same history. */
export const historyOnDisk = shared(async () => {
  const from = await seed();
  const servers = [managedConversations(), canvasConversations()];
  const now = Date.now();
  for (const [index, one] of history.entries()) writePast(from, one, now - (index + 1) * 60_000, servers);
  return from;
});
