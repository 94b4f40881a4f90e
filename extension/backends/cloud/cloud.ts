import * as l10n from '@vscode/l10n';
import type { CloudClient, CloudConversationStartRequest } from '@openhands/typescript-client/clients';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import * as v from 'valibot';
import defaults from '../../../config/defaults.json';
import { CanvasError, hasCode } from '../../common/errors';
import { Emitter } from '../../common/events';
import type { Disposable } from '../../common/lifetime';
import { log } from '../../common/log';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import type { Vault } from '../../common/vault';
import type { Work } from '../../common/work';
import type { Companions } from '../companions';
import { Listed, type Registry } from '../listed';
import type { Login } from './client';
import { CloudSandbox, dashed, Entry, tooSlow, WAIT_MS, type Account } from './cloud-sandbox';

const KEY = 'cloud.key';
const POLL_MS = 15_000;

const FORMAT = {
  version: 1,
  schema: v.object({ url: v.string(), organisation: v.optional(v.string()), conversations: v.array(Entry) }),
};

export interface CloudOptions {
  shell: Shell;
  vault: Vault;
  companions: Companions;
}

/** The user's OpenHands Cloud account. Each of its latest conversations is a backend, since each has its own server. */
export class Cloud implements Account, Disposable {
  /** Resolves once the conversations that were last seen are listed. It waits for no server. */
  readonly loaded: Promise<void>;
  readonly companions: Companions;
  isSignedIn = false;
  private readonly changed = new Emitter();
  /** `isSignedIn` changed. */
  readonly onDidChange = this.changed.event;
  private readonly refusals = new Emitter<Error>();
  /** Cloud has stopped taking the key. It is said once, and not tried again. */
  readonly onKeyRefused = this.refusals.event;
  private readonly file;
  private readonly listed: Listed<CloudSandbox>;
  private readonly inOrder = pLimit(1);
  private timer?: NodeJS.Timeout;
  private isDisposed = false;

  constructor(
    private readonly options: CloudOptions,
    registry: Pick<Registry, 'add'>,
  ) {
    this.listed = new Listed(registry);
    this.companions = options.companions;
    this.file = new StoredFile(options.shell, join(options.shell.home, 'cloud.json'), FORMAT);
    this.loaded = this.inOrder(() => this.load()).then(
      () => this.poll(),
      (error: unknown) => log.error('Could not read the Cloud account', error),
    );
  }

  async login(): Promise<Login | undefined> {
    const account = await this.file.read();
    return account && { url: account.url, organisation: account.organisation, key: await this.options.vault.get(KEY) };
  }

  async client(): Promise<CloudClient> {
    const [{ cloudClient, signInAgain }, login] = await Promise.all([import('./client'), this.login()]);
    if (!login?.key) throw signInAgain();
    return cloudClient(login);
  }

  /** Saves nothing unless Cloud takes the key. */
  async signIn(login: Login & { key: string }): Promise<void> {
    const client = (await import('./client')).cloudClient(login);
    await client.searchConversations(1);
    await this.inOrder(async () => {
      await this.options.vault.store(KEY, login.key);
      await this.file.update((before) => ({
        url: client.host,
        organisation: login.organisation,
        conversations: before?.conversations ?? [],
      }));
    });
    await this.refresh();
    this.poll();
  }

  /** Forgets the account here. Its conversations stay in Cloud. */
  signOut(): Promise<void> {
    return this.inOrder(async () => {
      await this.options.shell.remove(this.file.path);
      await this.options.vault.delete(KEY);
      await this.load();
    });
  }

  /** Makes a sandbox with a conversation that has no message yet. */
  async start(request: CloudConversationStartRequest, { signal, report }: Work = {}): Promise<CloudSandbox> {
    const client = await this.client();
    const deadline = Date.now() + defaults.limits.cloudStartSeconds * 1000;
    let task = await client.createConversation(request);
    while (task.status !== 'READY' || !task.app_conversation_id) {
      if (task.status === 'ERROR') {
        throw new CanvasError('no-sandbox', l10n.t('OpenHands Cloud could not start: {0}', task.detail ?? task.status));
      }
      if (Date.now() > deadline) throw tooSlow();
      report?.(stepOf(task.status));
      await sleep(WAIT_MS, undefined, { signal });
      task = (await client.getConversationStartTask(task.id)) ?? task;
    }
    await this.refresh();
    const started = this.listed.get(dashed(task.app_conversation_id));
    if (started) return started;
    throw new CanvasError('no-sandbox', l10n.t('OpenHands Cloud does not list the conversation that it has started.'));
  }

  refresh(): Promise<void> {
    return this.inOrder(async () => {
      await this.load();
      if (!this.isSignedIn) return;
      const { items } = await (await this.client()).searchConversations(defaults.limits.cloudConversations);
      const conversations = v.parse(v.array(Entry), items);
      const account = await this.file.read();
      if (!account) return;
      if (!isDeepStrictEqual(conversations, account.conversations))
        await this.file.write({ ...account, conversations });
      this.list(conversations);
      if (!this.isDisposed) for (const app of items) this.listed.get(dashed(app.id))?.follow(app);
    });
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
    this.listed.dispose();
  }

  /** While signed out, a round only looks whether another window has signed in. */
  private poll(): void {
    clearTimeout(this.timer);
    if (this.isDisposed) return;
    const round = async () => {
      try {
        await this.refresh();
      } catch (error) {
        if (hasCode(error, 'key-refused')) return this.refusals.fire(error as Error);
        log.debug('Could not list the Cloud conversations', error);
      }
      clearTimeout(this.timer);
      if (!this.isDisposed) this.timer = setTimeout(() => void round(), POLL_MS).unref();
    };
    void round();
  }

  private async load(): Promise<void> {
    const account = await this.file.read();
    this.list(account?.conversations ?? []);
    if (this.isSignedIn === Boolean(account)) return;
    this.isSignedIn = Boolean(account);
    this.changed.fire();
  }

  private list(conversations: Entry[]): void {
    if (this.isDisposed) return;
    const wanted = new Map(conversations.map((entry) => [dashed(entry.id), entry]));
    this.listed.remove((id) => !wanted.has(id));
    for (const [id, entry] of wanted) if (!this.listed.get(id)) this.listed.add(id, new CloudSandbox(entry, this));
  }
}

function stepOf(status: string): string {
  if (status === 'PREPARING_REPOSITORY') return l10n.t('Cloning the repository…');
  if (status === 'RUNNING_SETUP_SCRIPT') return l10n.t('Running the set-up script…');
  return l10n.t('Preparing the sandbox…');
}
