import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type * as vscode from 'vscode';
import type { AgentCanvas } from '../../../extension/api';
import { scratchFolder } from '../scratch';
import { until } from '../until';

export interface Editor {
  vscode: typeof vscode;
  api: AgentCanvas;
  /** The folder of this extension host's logs. */
  logs: string;
}

const GOODBYE_MS = 10_000;

/** The test's end of the line to the driver extension in one window. Each reload brings a new connection. */
export class Driver {
  readonly address = join(scratchFolder('driver'), 'socket');
  private readonly server = createServer((socket) => this.adopt(socket)).listen(this.address);
  private readonly calls = new Map<number, PromiseWithResolvers<unknown>>();
  private socket?: Socket;
  private lastId = 0;

  async evaluate<Argument, Result>(work: (editor: Editor, argument: Argument) => Result, argument?: Argument) {
    const socket = await until(() => this.socket, 'the extension host to start');
    const id = ++this.lastId;
    const call = Promise.withResolvers<unknown>();
    this.calls.set(id, call);
    socket.write(`${JSON.stringify({ id, source: String(work), argument })}\n`);
    return call.promise.finally(() => this.calls.delete(id)) as Promise<Awaited<Result>>;
  }

  /** Does something that ends the extension host, and waits until it has gone. */
  async outlive(action: () => Promise<unknown>): Promise<void> {
    const socket = this.socket;
    await action();
    if (!socket) return;
    // A page's goodbye can be lost as it unloads, and its host would wait hours for it. One that hangs still fails.
    const hangUp = setTimeout(() => socket.end(), GOODBYE_MS);
    await until(() => socket.closed, 'the extension host to end').finally(() => clearTimeout(hangUp));
  }

  close(): void {
    this.server.close();
  }

  private adopt(socket: Socket): void {
    this.socket = socket;
    createInterface(socket)
      .on('line', (line) => {
        const { id, value, error } = JSON.parse(line);
        if (error) this.calls.get(id)?.reject(Object.assign(new Error(), error));
        else this.calls.get(id)?.resolve(value);
      })
      .on('error', () => socket.destroy());
    socket.on('close', () => {
      if (this.socket === socket) this.socket = undefined;
      for (const call of this.calls.values()) call.reject(new Error('The extension host ended during the call.'));
    });
  }
}
