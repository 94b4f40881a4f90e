import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, type AddressInfo, type Socket } from 'node:net';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';

/** A reverse proxy in front of a server, whose line a test can cut, freeze or slow down. */
export class Relay {
  url = '';
  /** Method and path of each request that came, sockets included. */
  readonly requests: string[] = [];
  /** `down` drops new connections, and `frozen` takes them and stays silent. */
  line: 'up' | 'down' | 'frozen' = 'up';
  latencyMs = 0;
  /** Answers every request as a server does whose key has changed. */
  refusesKeys = false;
  private readonly sockets = new Set<Socket>();
  private readonly server;

  static async to(target: string, options: { prefix?: string; tls?: ServerOptions } = {}): Promise<Relay> {
    const relay = new Relay(Number(new URL(target).port), options.prefix ?? '', options.tls);
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    const { port } = relay.server.address() as AddressInfo;
    relay.url = `${options.tls ? 'https' : 'http'}://127.0.0.1:${port}${relay.prefix}`;
    return relay;
  }

  private constructor(
    private readonly port: number,
    private readonly prefix: string,
    tls?: ServerOptions,
  ) {
    this.server = tls ? createSecureServer(tls) : createServer();
    this.server.on(tls ? 'secureConnection' : 'connection', (socket: Socket) => this.track(socket));
    this.server.on('request', (incoming, response) =>
      this.admit(incoming, (path) => this.forward(incoming, response, path)),
    );
    this.server.on('upgrade', (incoming) => this.admit(incoming, (path) => this.tunnel(incoming, path)));
  }

  /** Drops what is open, and takes nothing more until `line` is up again. */
  cut(): void {
    this.line = 'down';
    for (const socket of this.sockets) socket.destroy();
  }

  /** Lets what is open go silent without closing, as after a laptop's sleep. */
  freeze(): void {
    this.line = 'frozen';
    for (const socket of this.sockets) socket.unpipe();
  }

  close(): void {
    this.cut();
    this.server.close();
  }

  private track(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on('error', () => socket.destroy()).on('close', () => this.sockets.delete(socket));
  }

  private admit(incoming: IncomingMessage, pass: (path: string) => void): void {
    const url = incoming.url ?? '';
    this.requests.push(`${incoming.method} ${url}`);
    if (this.line === 'down') incoming.socket.destroy();
    const path = url.startsWith(`${this.prefix}/`) ? url.slice(this.prefix.length) : '/outside-the-prefix';
    if (this.line === 'up') setTimeout(pass, this.latencyMs, path);
  }

  private forward(incoming: IncomingMessage, response: ServerResponse, path: string): void {
    const headers = { ...incoming.headers, ...(this.refusesKeys && { 'x-session-api-key': 'another' }) };
    const outgoing = request({
      host: '127.0.0.1',
      port: this.port,
      path,
      method: incoming.method,
      headers,
      agent: false,
    });
    outgoing.on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)));
    incoming.pipe(outgoing).on('error', () => response.destroy());
  }

  private tunnel({ socket, headers }: IncomingMessage, path: string): void {
    const upstream = this.track(connect(this.port, '127.0.0.1'));
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    upstream.write(`GET ${path} HTTP/1.1\r\n${lines.join('')}\r\n`);
    socket.pipe(upstream).pipe(socket);
  }
}
