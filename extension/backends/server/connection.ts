import * as l10n from '@vscode/l10n';
import { AgentServerClient, compareAgentServerVersions } from '@openhands/typescript-client/clients';
import * as v from 'valibot';
import defaults from '../../../config/defaults.json';
import { CanvasError, hasCode } from '../../common/errors';
import { Emitter } from '../../common/events';
import type { Disposable } from '../../common/lifetime';
import { hideSecret } from '../../common/mask';
import type { Shell } from '../../common/shell';
import type { Server, SessionFrame } from '../backend';
import type { Companions } from '../companions';
import type { Address } from './address';
import { explain, guarded } from './failures';
import { Follower } from './follow';

const PROBE_SECONDS = 15;

const Info = v.object({ version: v.string(), uptime: v.number(), capabilities: v.optional(v.array(v.string()), []) });

interface Dialling {
  /** The backend's name, for errors. */
  name: string;
  address: Address;
  companions: Companions;
  /** The machine that the server runs on. */
  shell(client: AgentServerClient): Shell | Promise<Shell>;
  /** The server refused a key that it had taken before. */
  onKeyRefused(): void;
}

/** A `Server` and the sockets that it has open. */
export class Connection implements Server, Disposable {
  /** Fired by whoever learns of changes: the supervisor's webhooks, or a poll. */
  readonly changes = new Emitter<string | undefined>();
  readonly onDidChangeConversations = this.changes.event;
  readonly version: string;
  readonly capabilities: readonly string[];
  private readonly followers = new Set<Follower>();
  private isClosed = false;

  /** Sends the key only once the other end has shown itself to be an Agent Server that is new enough. */
  static async open(dialling: Dialling): Promise<Connection> {
    const { name, address } = dialling;
    hideSecret(address.key);
    let connection: Connection | undefined = undefined;
    const client = guarded(new AgentServerClient({ host: address.url, apiKey: address.key }), (failure) => {
      const error = explain(failure, name);
      if (hasCode(error, 'http-401')) connection?.keyRefused();
      return error;
    });
    const info = await identify(client, name);
    connection = new Connection(dialling, client, await dialling.shell(client), info);
    return connection;
  }

  private constructor(
    private readonly dialling: Dialling,
    readonly client: AgentServerClient,
    readonly shell: Shell,
    info: v.InferOutput<typeof Info>,
  ) {
    this.version = info.version;
    this.capabilities = info.capabilities;
  }

  get address(): Address {
    return this.dialling.address;
  }

  follow(conversation: string, afterSeq: number, receive: (frame: SessionFrame) => void): Disposable {
    if (this.isClosed) return { dispose() {} };
    const { address, client } = this;
    const onKeyRefused = () => this.keyRefused();
    const isFar = !this.shell.local;
    const follower = new Follower({ address, client, conversation, afterSeq, receive, onKeyRefused, isFar });
    this.followers.add(follower);
    return { dispose: () => this.followers.delete(follower) && follower.dispose() };
  }

  companion(name: 'gate' | 'runner'): Promise<string[]> {
    return this.dialling.companions.command(this.shell, name);
  }

  dispose(): void {
    this.isClosed = true;
    for (const follower of this.followers) follower.dispose();
    this.followers.clear();
  }

  private keyRefused(): void {
    if (!this.isClosed) this.dialling.onKeyRefused();
  }
}

async function identify(client: AgentServerClient, name: string): Promise<v.InferOutput<typeof Info>> {
  const answer = await client
    .get('/server_info', { authMode: 'none', timeoutSeconds: PROBE_SECONDS })
    .catch((error: unknown) => (hasCode(error, 'http-404') ? undefined : Promise.reject(error)));
  const info = v.safeParse(Info, answer);
  if (!info.success) {
    const message = l10n.t('{0} answers, but is not an Agent Server. Check the address and its path.', client.host);
    throw new CanvasError('not-a-server', message);
  }
  const { version } = info.output;
  const { minimumVersion } = defaults.server;
  // A build from source has no version to compare.
  if ((compareAgentServerVersions(version, minimumVersion) ?? 0) < 0) {
    const message = l10n.t('{0} runs Agent Server {1}. Update it to {2} or later.', name, version, minimumVersion);
    throw new CanvasError('old-server', message);
  }
  return info.output;
}
