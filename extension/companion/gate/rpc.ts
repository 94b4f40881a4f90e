import type { Readable, Writable } from 'node:stream';
import { messageOf } from '../../common/errors';
import { fieldsOf, textOf } from '../../conversations/acp/calls';

export type Fields = Record<string, unknown>;

const NEWLINE = 10;
/** Any code but "internal error", which makes the server send the prompt again. */
const FAILED = -32099;
const INTERNAL_ERROR = -32603;
export const METHOD_NOT_FOUND = -32601;

export class RpcError extends Error {
  constructor(
    message: string,
    readonly code = FAILED,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

export interface Handlers {
  /** `withdrawn` fires when the other side no longer wants the answer. */
  request(method: string, params: Fields, withdrawn: AbortSignal): Promise<unknown>;
  notification(method: string, params: Fields): void;
  /** A line that is no message. */
  noise(line: string): void;
  /** A line passed the limit, and is dropped. */
  overflow(): void;
}

/** One end of JSON-RPC over lines. Nothing that the other end writes can make it throw. */
export class Peer {
  private readonly sent = new Map<string, { resolve(reply: Fields): void; reject(error: Error): void }>();
  private readonly received = new Map<unknown, AbortController>();
  private nextId = 1;
  private closed?: Error;

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly handlers: Handlers,
    lineBytes: number,
  ) {
    let pieces: Buffer[] = [];
    let size = 0;
    const add = (piece: Buffer) => {
      if (size > lineBytes) return;
      size += piece.length;
      pieces.push(piece);
      if (size <= lineBytes) return;
      pieces = [];
      handlers.overflow();
    };
    const endLine = () => {
      const line = Buffer.concat(pieces).toString().trim();
      pieces = [];
      size = 0;
      if (line) this.receive(line);
    };
    input.on('data', (chunk: Buffer) => {
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
        add(chunk.subarray(start, end));
        endLine();
      }
      add(chunk.subarray(start));
    });
    input.on('end', endLine);
    output.on('error', (error) => handlers.noise(error.message));
  }

  request(method: string, params: Fields): Promise<Fields> {
    if (this.closed) return Promise.reject(this.closed);
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      this.sent.set(String(id), { resolve, reject });
      this.send({ id, method, params });
    });
  }

  notify(method: string, params: Fields): void {
    this.send({ method, params });
  }

  /** Fails all requests, now and later, and withdraws those of the other side. */
  close(reason: Error): void {
    this.closed ??= reason;
    for (const reply of this.sent.values()) reply.reject(this.closed);
    this.sent.clear();
    for (const controller of this.received.values()) controller.abort();
  }

  private send(message: Fields): void {
    if (!this.closed) this.output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message }, wellFormed)}\n`);
  }

  private receive(line: string): void {
    if (this.closed) return;
    try {
      const { id, method, params, result, error } = fieldsOf(JSON.parse(line));
      const hasId = typeof id === 'string' || typeof id === 'number';
      if (typeof method === 'string' && hasId) void this.serve(id, method, fieldsOf(params));
      else if (method === '$/cancel_request') this.received.get(fieldsOf(params).requestId)?.abort();
      else if (typeof method === 'string') this.handlers.notification(method, fieldsOf(params));
      else if (hasId && (result !== undefined || error)) this.settle(String(id), result, error);
      else this.handlers.noise(line);
    } catch {
      this.handlers.noise(line);
    }
  }

  private settle(id: string, result: unknown, error: unknown): void {
    const reply = this.sent.get(id);
    this.sent.delete(id);
    if (!error) return reply?.resolve(fieldsOf(result));
    const { message, code, data } = fieldsOf(error);
    const passedOn = typeof code === 'number' && code !== INTERNAL_ERROR ? code : FAILED;
    reply?.reject(new RpcError(textOf(message) ?? textOf(error) ?? 'The agent failed.', passedOn, data));
  }

  private async serve(id: string | number, method: string, params: Fields): Promise<void> {
    const controller = new AbortController();
    this.received.set(id, controller);
    try {
      this.send({ id, result: await this.handlers.request(method, params, controller.signal) });
    } catch (error) {
      const { message, code, data } = error instanceof RpcError ? error : new RpcError(messageOf(error));
      this.send({ id, error: { code, message, data } });
    } finally {
      this.received.delete(id);
    }
  }
}

/** The server cannot store half of a surrogate pair, and clipping text can leave one. */
const wellFormed = (_: string, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value);
