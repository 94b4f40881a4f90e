import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { parseEnv } from 'node:util';
import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import { CanvasError } from '../../common/errors';
import { readJsonc } from '../../common/jsonc';
import { emptyMcpDraft, type McpDraft } from '../../protocol/mcp';

export const MCP_FILES = ['.vscode/mcp.json', '.mcp.json'];

const Scalar = v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String));
const Values = v.nullish(v.record(v.string(), v.nullable(Scalar, '')), {});
const Entry = v.object({
  type: v.optional(v.string()),
  command: v.optional(v.string(), ''),
  args: v.nullish(v.array(Scalar), []),
  cwd: v.optional(v.string()),
  env: Values,
  envFile: v.optional(v.string()),
  url: v.optional(v.string(), ''),
  headers: Values,
});
const Input = v.object({
  id: v.string(),
  description: v.optional(v.string()),
  default: v.optional(Scalar),
  password: v.optional(v.boolean()),
  options: v.optional(
    v.array(
      v.union([
        v.string(),
        v.pipe(
          v.object({ value: v.string() }),
          v.transform(({ value }) => value),
        ),
      ]),
    ),
  ),
});
const Servers = v.optional(v.record(v.string(), Entry), {});
const McpFile = v.object({ servers: Servers, mcpServers: Servers, inputs: v.optional(v.array(Input), []) });

/** A value that the file leaves to the user. */
export type Question = v.InferOutput<typeof Input>;

export interface Importable {
  name: string;
  /** Its command line or address, as written. */
  summary: string;
  /** Fills in its variables. `secrets` are the values that came from outside the file. */
  resolve(ask: (question: Question) => Promise<string>): Promise<{ draft: McpDraft; secrets: string[] }>;
}

/** `folder` is what `${workspaceFolder}` means. On another machine it is no working folder. */
interface Surroundings {
  folder: string;
  local: boolean;
  env: NodeJS.ProcessEnv;
}

/** Reads the MCP servers of a file in the format of VS Code, or of Claude Code and Cursor. */
export function readMcpFile(file: string, bytes: Uint8Array, around: Surroundings): Importable[] {
  const { servers, mcpServers, inputs } = readJsonc(file, bytes, McpFile);
  // Servers of one file share an answer.
  const answers = new Map<string, string>();
  return Object.entries({ ...mcpServers, ...servers }).map(([name, entry]) => ({
    name: toolSafe(name),
    summary: entry.command ? [entry.command, ...entry.args].join(' ') : entry.url,
    async resolve(ask) {
      const secrets: string[] = [];
      const lookUp = async (variable: string) => {
        const fixed = placeOf(variable, around.folder);
        if (fixed !== undefined) return fixed;
        const [, kind, id, fallback] = /^(?:(env|input):)?([^:]+)(?::-(.*))?$/.exec(variable) ?? [];
        if (!id)
          throw new CanvasError(
            'bad-file',
            l10n.t('{0} uses {1}, which cannot be filled in here.', name, `\${${variable}}`),
          );
        const known = kind === 'input' ? undefined : around.env[id];
        if (!known && fallback !== undefined) return fallback;
        const question = (kind === 'input' && inputs.find((input) => input.id === id)) || { id, password: true };
        const value = known || (answers.get(variable) ?? (await ask(question)).trim());
        answers.set(variable, value);
        if (value && question.password && !/^(HOME|USERPROFILE|PWD|PATH|USER)$/.test(id)) secrets.push(value);
        return value;
      };
      return { draft: await toDraft(toolSafe(name), entry, around, (text) => expand(text, lookUp)), secrets };
    },
  }));
}

const toolSafe = (name: string) =>
  name
    .normalize('NFD')
    .replaceAll(/\p{M}/gu, '')
    .trim()
    .replaceAll(/[^\w-]+/g, '-')
    .slice(-40);

function placeOf(variable: string, folder: string): string | undefined {
  if (
    /^(workspaceFolder|workspaceRoot|cwd|CLAUDE_PROJECT_DIR)$/.test(variable) ||
    variable === `workspaceFolder:${path.basename(folder)}`
  )
    return folder;
  if (variable === 'workspaceFolderBasename') return path.basename(folder);
  if (variable === 'userHome') return homedir();
  return variable === '/' || variable === 'pathSeparator' ? path.sep : undefined;
}

/** One variable at a time, since each may ask the user. */
async function expand(text: string, lookUp: (variable: string) => Promise<string>): Promise<string> {
  let expanded = '';
  for (const [index, part] of text.split(/\$\{([^}]+)\}/).entries()) expanded += index % 2 ? await lookUp(part) : part;
  return expanded;
}

async function toDraft(
  name: string,
  entry: v.InferOutput<typeof Entry>,
  { folder, local }: Surroundings,
  fill: (text: string) => Promise<string>,
): Promise<McpDraft> {
  const values: Record<string, string> = {};
  if (entry.envFile) {
    const bytes = await readFile(path.resolve(folder, await fill(entry.envFile)));
    Object.assign(values, parseEnv(new TextDecoder().decode(bytes)));
  }
  for (const [key, value] of Object.entries(entry.command ? entry.env : entry.headers)) values[key] = await fill(value);
  const draft = {
    ...emptyMcpDraft,
    name,
    values: Object.entries(values).map(([key, value]) => ({ name: key, value })),
  };
  if (!entry.command) {
    const url = await fill(entry.url);
    const transport = (entry.type?.toLowerCase() ?? /\/(sse)\/?(\?|$)/.exec(url)?.[1]) === 'sse' ? 'sse' : 'http';
    return { ...draft, transport, url };
  }
  const args = [];
  for (const argument of entry.args) args.push(await fill(argument));
  const cwd = await fill(entry.cwd ?? '');
  return { ...draft, command: await fill(entry.command), args, cwd: local ? path.resolve(folder, cwd) : cwd };
}
