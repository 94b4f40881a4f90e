import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { chatCompletions } from './formats/chat-completions';
import { shared } from './lifecycle';
import { chunksOf, Script, type Chunk, type ModelRequest, type RecordedRequest } from './script';

/** How one provider's API carries requests and replies. */
export interface WireFormat {
  /** Tested against the path of a POST, without its query. */
  path: RegExp;
  read(body: RecordedRequest['body'], url: URL): ModelRequest;
  write(chunks: AsyncIterable<Chunk>, response: ServerResponse, request: RecordedRequest): Promise<void>;
}

/** A model endpoint on loopback that answers from scripts. */
export class ScriptedModel {
  /** Every request that a format understood, of any script or none. */
  readonly requests: RecordedRequest[] = [];
  /** Answers requests that carry no marker. */
  readonly unmarked = new Script();
  private readonly scripts = new Map<string, Script>();
  private readonly formats = new Set([chatCompletions]);
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch((error) => refuse(response, 400, String(error)));
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    // Closing an idle connection just as a client reuses it would fail that call.
    model.server.keepAliveTimeout = 0;
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  /** The origin, without `/v1`. */
  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The fields of an Agent Server's LLM profile. */
  get llm() {
    return { model: 'openai/scripted', base_url: `${this.url}/v1`, api_key: 'dummy-model-key', stream: true };
  }

  speak(...formats: WireFormat[]): void {
    for (const format of formats) this.formats.add(format);
  }

  script(...steps: Parameters<Script['add']>): Script {
    const script = new Script(steps);
    this.scripts.set(script.marker, script);
    return script;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(incoming.url ?? '/', this.url);
    if (incoming.method === 'GET' && url.pathname.endsWith('/models'))
      return sendJson(response, { object: 'list', data: [{ id: 'scripted', object: 'model' }] });
    // Codex tries a WebSocket first.
    if (incoming.headers.upgrade) return refuse(response, 426, 'Use HTTP.');
    const format = [...this.formats].find(({ path }) => path.test(url.pathname));
    if (!format) return refuse(response, 404, `No wire format serves ${url.pathname}.`);

    const body = (await json(incoming)) as RecordedRequest['body'];
    const request = { ...format.read(body, url), url: url.href, headers: incoming.headers, body };
    this.requests.push(request);
    const step = await this.scriptFor(request).answer(request);
    if (step.error) return refuse(response, step.error.status, step.error.message);
    await format.write(chunksOf(step), response, request);
  }

  /** The last marker wins, so a conversation that quotes an earlier one can have a script of its own. */
  private scriptFor({ messages }: ModelRequest): Script {
    const markers = messages.flatMap(({ role, text }) => (role === 'user' && text.match(/script-[\da-f]{8}/g)) || []);
    return this.scripts.get(markers.at(-1) ?? '') ?? this.unmarked;
  }
}

/** The endpoint that all tests of this process share. */
export const scriptedModel = shared(
  () => ScriptedModel.start(),
  (model) => model.close(),
);

function sendJson(response: ServerResponse, body: unknown, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function refuse(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) response.destroy();
  else sendJson(response, { error: { message, type: 'scripted_error', code: status } }, status);
}
