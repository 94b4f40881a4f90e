import * as l10n from '@vscode/l10n';
import type { ConversationInfo } from '@openhands/typescript-client';
import type { CloudAppConversation, CloudClient } from '@openhands/typescript-client/clients';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import { inBackground } from '../../common/log';
import type { Work } from '../../common/work';
import { BareBackend } from '../bare-backend';
import type { Companions } from '../companions';
import { RemoteShell } from '../remote/remote-shell';
import type { Connection } from '../server/connection';

export const CLOUD = 'OpenHands Cloud';
export const WAIT_MS = 500;

/** What is kept of Cloud's account of a conversation. Its sandbox's key is not among it. */
export const Entry = v.object({
  id: v.string(),
  title: v.nullish(v.string()),
  selected_repository: v.nullish(v.string()),
  llm_model: v.nullish(v.string()),
  created_at: v.string(),
  updated_at: v.string(),
});
export type Entry = v.InferOutput<typeof Entry>;

export interface Account {
  client(): Promise<CloudClient>;
  readonly companions: Companions;
  /** Reads the list again. */
  refresh(): Promise<void>;
}

/** Cloud writes ids without dashes, and the server in the sandbox with them. */
export const dashed = (id: string) => id.replace(/^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/, '$1-$2-$3-$4-$5');

/** The sandbox of one Cloud conversation. It runs an ordinary Agent Server, which `connect` wakes if it is paused. */
export class CloudSandbox extends BareBackend {
  readonly kind = 'cloud';
  readonly name = CLOUD;
  readonly id: string;

  constructor(
    private entry: Entry,
    private readonly account: Account,
  ) {
    super();
    this.id = `cloud-${dashed(entry.id)}`;
  }

  get conversations(): ConversationInfo[] {
    const { id, selected_repository: repository, llm_model: model, ...rest } = this.entry;
    const info = {
      ...rest,
      id: dashed(id),
      execution_status: 'idle',
      agent: { llm: { model: model ?? undefined } },
      workspace: { working_dir: repository ?? '' },
      confirmation_policy: { kind: 'NeverConfirm' },
    };
    return [info as unknown as ConversationInfo];
  }

  /** Takes in Cloud's latest word. It joins a sandbox that runs, and wakes none. */
  follow(app: CloudAppConversation): void {
    this.entry = v.parse(Entry, app);
    if (this.connecting.isRunning || isUp(app) === Boolean(this.server)) return;
    if (this.server) this.enter({ name: 'stopped' });
    else inBackground('Joining a Cloud sandbox', this.connect());
  }

  /** Its files stay, and the next `connect` resumes it. */
  async pause(): Promise<void> {
    const client = await this.account.client();
    const { sandbox_id: sandbox } = await this.current(client);
    await this.connecting.cancel();
    if (sandbox) await client.pauseSandbox(sandbox);
    this.enter({ name: 'stopped' });
  }

  /** Gives the address at which, while it is public, anyone can read the conversation. */
  async setPublic(isPublic: boolean): Promise<string> {
    const client = await this.account.client();
    await client.updateConversationPublicFlag(this.entry.id, isPublic);
    return `${client.host}/shared/conversations/${this.entry.id}`;
  }

  /** Deletes the conversation from Cloud. */
  async remove(): Promise<void> {
    await (await this.account.client()).deleteConversation(this.entry.id);
    await this.account.refresh();
  }

  protected async open(work: Required<Work>): Promise<Connection> {
    const [{ Connection }, { requireEncrypted }] = await Promise.all([
      import('../server/connection'),
      import('./client'),
    ]);
    const app = await this.wake(work);
    const url = requireEncrypted(app.conversation_url!.replace(/\/api\/conversations\/[^/]+$/, ''));
    // The account's next round joins it again, with the key that it has by then.
    const lost = () => this.lose(connection);
    const connection: Connection = await Connection.open({
      name: this.name,
      address: { url, key: app.session_api_key ?? '' },
      companions: this.account.companions,
      shell: (client) => RemoteShell.open(client),
      onKeyRefused: lost,
    });
    this.poll(connection, lost);
    return connection;
  }

  private async wake({ signal, report }: Required<Work>): Promise<CloudAppConversation> {
    const client = await this.account.client();
    const deadline = Date.now() + defaults.limits.cloudStartSeconds * 1000;
    for (let hasAsked = false; Date.now() < deadline; await sleep(WAIT_MS, undefined, { signal })) {
      const app = await this.current(client);
      if (isUp(app)) return app;
      if (!app.sandbox_id || app.sandbox_status === 'MISSING' || app.sandbox_status === 'ERROR') {
        const fix = { label: l10n.t('Open OpenHands Cloud'), command: 'vscode.open', args: [client.host] };
        const message = l10n.t('The sandbox of this conversation has failed or expired. Cloud still has its history.');
        throw new CanvasError('no-sandbox', message, { fix });
      }
      if (hasAsked || app.sandbox_status !== 'PAUSED') continue;
      hasAsked = true;
      report(l10n.t('Resuming the sandbox…'));
      await client.resumeSandbox(app.sandbox_id);
    }
    throw tooSlow();
  }

  private async current(client: CloudClient): Promise<CloudAppConversation> {
    const [app] = await client.getConversations([this.entry.id]);
    if (app) return app;
    throw new CanvasError('deleted', l10n.t('This conversation has been deleted.'));
  }
}

const isUp = (app: CloudAppConversation) => app.sandbox_status === 'RUNNING' && Boolean(app.conversation_url);

export const tooSlow = () =>
  new CanvasError('no-sandbox', l10n.t('The sandbox did not start within {0} s.', defaults.limits.cloudStartSeconds));
