import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import * as v from 'valibot';
import { limits } from '../../../config/defaults.json';
import { messageOf } from '../../common/errors';
import { Refusal, sendJson } from '../../common/http';
import { isSameKey, newKey } from '../../common/keys';
import type { Llm } from './check';

const Part = v.variant('type', [
  v.object({ type: v.literal('text'), text: v.string() }),
  v.object({ type: v.literal('image_url'), image_url: v.object({ url: v.string() }) }),
]);
const Call = v.object({ id: v.string(), function: v.object({ name: v.string(), arguments: v.string() }) });
const Tool = v.object({
  name: v.string(),
  description: v.nullish(v.string(), ''),
  parameters: v.nullish(v.looseObject({})),
});

const ChatRequest = v.object({
  stream: v.nullish(v.boolean()),
  tools: v.nullish(v.array(v.object({ function: Tool })), []),
  messages: v.array(
    v.object({
      role: v.string(),
      content: v.nullish(v.union([v.string(), v.array(Part)]), ''),
      tool_calls: v.nullish(v.array(Call), []),
      tool_call_id: v.nullish(v.string()),
    }),
  ),
});

export type ChatRequest = v.InferOutput<typeof ChatRequest>;
export type ReplyPart = string | { id: string; name: string; input: object };
export type Ask = (model: string, request: ChatRequest, signal: AbortSignal) => AsyncIterable<ReplyPart>;

/** OpenAI's chat API on loopback, under a key that lasts as long as this object. */
export class Bridge {
  private readonly key = newKey();
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch((error: unknown) => fail(response, error));
  });
  private listening?: Promise<unknown>;

  constructor(private readonly ask: Ask) {}

  async llm(model: string): Promise<Llm> {
    await (this.listening ??= once(this.server.listen(0, '127.0.0.1'), 'listening'));
    const { port } = this.server.address() as AddressInfo;
    // The model is named in the path. By its usual name the server would pick an API and options that we do not serve.
    const base = `http://127.0.0.1:${port}/${Buffer.from(model).toString('base64url')}`;
    return { model: 'openai/vscode', base_url: base, api_key: this.key };
  }

  dispose(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isSameKey(incoming.headers.authorization ?? '', `Bearer ${this.key}`)) throw new Refusal(401, 'Wrong key.');
    const model = /^\/([\w-]+)\/chat\/completions$/.exec(incoming.url ?? '')?.[1];
    if (!model) throw new Refusal(404, 'Only chat completions are served.');
    if (!(Number(incoming.headers['content-length']) <= limits.editorModelRequestBytes)) {
      throw new Refusal(413, `A request must state a length of at most ${limits.editorModelRequestBytes} bytes.`);
    }
    const request = v.parse(ChatRequest, await json(incoming));
    const cancellation = new AbortController();
    response.on('close', () => cancellation.abort());
    const parts = this.ask(Buffer.from(model, 'base64url').toString(), request, cancellation.signal);
    await (request.stream ? stream(parts, response) : whole(parts, response));
  }
}

const envelope = (object: string) => ({
  id: randomUUID(),
  object,
  model: 'vscode',
  created: Math.floor(Date.now() / 1000),
});

function toolCall({ id, name, input }: Exclude<ReplyPart, string>, index: number) {
  return { index, id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
}

async function stream(parts: AsyncIterable<ReplyPart>, response: ServerResponse): Promise<void> {
  const head = envelope('chat.completion.chunk');
  const send = (delta: object, reason: string | null = null) => {
    // Headers wait for the first part, so that a refusal still gets its status.
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
    const choice = { index: 0, delta: { role: 'assistant', ...delta }, finish_reason: reason };
    response.write(`data: ${JSON.stringify({ ...head, choices: [choice] })}\n\n`);
  };
  let calls = 0;
  for await (const part of parts)
    send(typeof part === 'string' ? { content: part } : { tool_calls: [toolCall(part, calls++)] });
  send({}, calls ? 'tool_calls' : 'stop');
  response.end('data: [DONE]\n\n');
}

async function whole(parts: AsyncIterable<ReplyPart>, response: ServerResponse): Promise<void> {
  const all: ReplyPart[] = [];
  for await (const part of parts) all.push(part);
  const calls = all.filter((part) => typeof part !== 'string').map(toolCall);
  const content = all.filter((part) => typeof part === 'string').join('');
  const message = { role: 'assistant', content, tool_calls: calls.length ? calls : undefined };
  const choice = { index: 0, message, finish_reason: calls.length ? 'tool_calls' : 'stop' };
  sendJson(response, 200, { ...envelope('chat.completion'), choices: [choice] });
}

function fail(response: ServerResponse, error: unknown): void {
  const body = { error: { message: messageOf(error) } };
  if (response.headersSent) response.end(`data: ${JSON.stringify(body)}\n\n`);
  else sendJson(response, error instanceof Refusal ? error.status : 400, body);
}
