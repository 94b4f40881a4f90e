import * as l10n from '@vscode/l10n';
import { createTarGzip, parseTarGzip } from 'nanotar';
import * as v from 'valibot';
import type { PreparedAgent } from '../agents/agents';
import { format as agentsFormat } from '../agents/store/definitions';
import type { Server } from '../backends/backend';
import { quote } from '../backends/remote/quote';
import { CanvasError } from '../common/errors';
import type { Task } from '../protocol/conversation';
import { parse, TaskSettings } from './draft';
import type { AutomationRecord } from './service/records';

const VERSION = 1;
const SETTINGS = 'automation.json';
const PROMPT = 'prompt.md';
const SCRIPT = 'agent-canvas.sh';

export const ENTRYPOINT = `sh ${SCRIPT}`;

/** What the runner needs. It travels in the automation's tarball, and so to git: it holds no key. */
export interface Definition {
  task: Task;
  agent: PreparedAgent;
  /** In minutes of work. */
  timeLimit: number;
  /** After so many seconds the service kills a runner, whatever it waits for. */
  lifetime: number;
  /** When the schedule was set or turned on. The service would also make up for a slot before that. */
  since: number;
}

const Settings = v.object({
  task: TaskSettings,
  agent: v.object({
    name: v.string(),
    choice: v.union([v.string(), v.object({ command: v.array(v.string()) })]),
    definitions: agentsFormat.schema,
  }),
  timeLimit: v.number(),
  lifetime: v.number(),
  since: v.number(),
});

export const isOurs = ({ entrypoint }: AutomationRecord) => entrypoint === ENTRYPOINT;

/** Brings the runner on that machine up to date, with the gate that it cannot fetch, and gives its command line. */
export async function placeRunner(server: Server): Promise<string[]> {
  await server.companion('gate');
  return server.companion('runner');
}

/** `runner` is its command line, and `home` our folder on that machine. */
export function pack(definition: Definition, runner: string[], home: string): Promise<Uint8Array> {
  const command = quote(...runner);
  // A runner that dies says nothing, and the service would show its run as alive until the time is up.
  const script = `export AGENT_CANVAS_HOME=${quote(home)}\n${command} run || ${command} crashed\n`;
  return createTarGzip([
    { name: SETTINGS, data: `${JSON.stringify({ version: VERSION, ...v.parse(Settings, definition) }, null, 2)}\n` },
    { name: PROMPT, data: `${definition.task.prompt}\n` },
    { name: SCRIPT, data: script },
  ]);
}

export async function unpack(tarball: Uint8Array): Promise<Definition> {
  const files = await parseTarGzip(tarball);
  return readDefinition(async (wanted) => files.find(({ name }) => name === wanted)?.data);
}

export async function readDefinition(read: (name: string) => Promise<Uint8Array | undefined>): Promise<Definition> {
  const text = async (name: string) => new TextDecoder().decode(await read(name));
  const json = parse(v.pipe(v.string(), v.parseJson(), v.looseObject({ version: v.number() })), await text(SETTINGS));
  if (json.version > VERSION) {
    throw new CanvasError('newer-format', l10n.t('A newer Agent Canvas saved this automation. Update the extension.'));
  }
  const settings = parse(Settings, json);
  return { ...settings, task: { ...settings.task, prompt: (await text(PROMPT)).trim() } };
}
