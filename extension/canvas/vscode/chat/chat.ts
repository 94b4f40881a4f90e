import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { coalesce } from '../../../common/coalesce';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { setting } from '../../../common/vscode/settings';
import { attention } from '../../../conversations/vscode/target';
import type { Remote } from '../../../protocol/channel';
import {
  chatChannel,
  type ChatHost,
  type ChatPatch,
  type ChatView,
  type Home,
  type Intent,
} from '../../../protocol/chat';
import type { Task } from '../../../protocol/conversation';
import type { Answering } from '../../chat/calls';
import { ChangedFiles } from '../../chat/changed-files';
import { chatDetail } from '../../chat/detail';
import { Feed } from '../../chat/feed';
import { homeOf } from '../../chat/home';
import type { Services } from '../../services';
import { Page, toProblem } from '../page';

/** A conversation whose rows take longer than this is shown without them. */
const ROWS_WAIT_MS = 40;

type OwnCalls = 'ready' | 'focused' | 'open' | 'load' | 'listChanges' | 'start' | 'cancelStart';

/** What all chats share. */
export interface ChatUses {
  extension: vscode.Uri;
  services: Services;
  calls: Answering<Omit<ChatHost, OwnCalls>>;
}

/** The sidebar view or the editor tab that a chat is in. */
export interface Housing {
  webview: vscode.Webview;
  isVisible(): boolean;
  /** The chat shows another conversation now, or none. */
  changed(conversation: string | undefined): void;
}

/** The host's side of one chat. It sends the page nothing until that is listening and in view. */
export class Chat extends Lifetime {
  private view!: Remote<ChatView>;
  private listening = false;
  private intent: Intent = {};
  /** Keeps the page up to date: a feed, or the watch on what an empty chat shows. */
  private updates?: Disposable;
  /** The conversation whose list of files is unfolded. */
  private listed?: string;
  private changedFiles?: Disposable;
  private starting?: AbortController;

  constructor(
    private readonly uses: ChatUses,
    private readonly housing: Housing,
    public conversation: string | undefined,
  ) {
    super();
    const { extension, services, calls } = uses;
    const page = this.add(new Page(housing.webview, extension));
    page.serve(chatChannel, (view) => {
      this.view = view;
      return { ...calls, ...this.ownCalls() } as ChatHost;
    });
    page.load('chat', { conversation }, conversation ? ['chunk', 'Conversation'] : ['chunk']);
    this.add(
      services.conversations.onDidChange(
        ({ id, current }) => id === this.conversation && !current && this.show(undefined),
      ),
    );
    this.add({
      dispose: () => {
        this.listening = false;
        this.refresh();
      },
    });
  }

  show(conversation: string | undefined, intent: Intent = {}): void {
    const moved = conversation !== this.conversation;
    this.conversation = conversation;
    this.intent = moved ? intent : { ...this.intent, ...intent };
    this.refresh();
    this.housing.changed(conversation);
  }

  /** Call it when the housing is shown or hidden. */
  refresh(): void {
    const previous = this.updates;
    this.updates = undefined;
    const shown = this.listening && this.housing.isVisible();
    attention.show(this, shown ? this.conversation : undefined);
    if (shown) this.updates = this.conversation ? this.follow(this.conversation) : this.watchHome();
    // Only now, so that a conversation that stays in view keeps its socket.
    previous?.dispose();
    this.listChanges();
  }

  private listChanges(): void {
    this.changedFiles?.dispose();
    const id = this.listed;
    if (!id || id !== this.conversation || !this.updates) return;
    const list = new ChangedFiles((files, stat) => void this.view.changedFiles.asEvent(id, files, stat));
    this.changedFiles = list;
    this.uses.services.conversations
      .get(id)
      .requireCheckout()
      .then((checkout) => list.follow(checkout))
      .catch((error: unknown) => void this.view.fail.asEvent(toProblem(error)));
  }

  private ownCalls(): Answering<Pick<ChatHost, OwnCalls>> {
    const { conversations } = this.uses.services;
    return {
      ready: async () => {
        if (this.conversation) await conversations.loaded;
        this.listening = true;
        this.show(this.conversation && conversations.summary(this.conversation)?.id);
      },
      focused: () => this.updates && attention.show(this, this.conversation),
      open: (id) => this.show(conversations.get(id).id, { focus: 'composer' }),
      load: (id, first) => {
        if (id === this.conversation && this.updates instanceof Feed) this.updates.load(first);
      },
      listChanges: (id, wanted) => {
        this.listed = wanted ? id : undefined;
        this.listChanges();
      },
      start: (task) => this.start(task),
      cancelStart: () => this.starting?.abort(),
    };
  }

  private async start(task: Task): Promise<void> {
    const { signal } = (this.starting = new AbortController());
    const report = (message: string) => void this.view.progress.asEvent(message);
    const { id } = await this.uses.services.conversations.start(task, {}, { signal, report });
    if (!this.conversation) this.show(id);
  }

  private takeIntent(): Intent {
    const { intent } = this;
    this.intent = {};
    return intent;
  }

  private follow(id: string): Feed {
    const conversation = this.uses.services.conversations.get(id);
    const detail = () => chatDetail(conversation);
    let isOpen = false;
    const send = (patch?: ChatPatch) => {
      if (this.updates !== feed) return;
      if (!isOpen) void this.view.show.asEvent(id, this.takeIntent(), detail(), patch);
      else if (patch) void this.view.patch.asEvent(patch);
      isOpen = true;
    };
    const fail = (error: unknown) => {
      send();
      void this.view.fail.asEvent(toProblem(error));
    };
    const feed = new Feed(conversation, { detail, send, fail }, this.intent.position);
    setTimeout(send, ROWS_WAIT_MS);
    return feed;
  }

  private watchHome(): Disposable {
    const { services } = this.uses;
    void this.view.show.asEvent(undefined, this.takeIntent());
    let sent: Home | undefined;
    const send = coalesce('Listing what a new conversation can use', async () => {
      const home = await homeOf(services, {
        folders: (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
        where: setting('defaultPlace'),
        approvals: setting('defaultApprovals'),
      }).catch((error: unknown) => void this.view.fail.asEvent(toProblem(error)));
      if (home && this.updates === watching && !isDeepStrictEqual(home, sent))
        void this.view.home.asEvent((sent = home));
    });
    const watching: Disposable = new Lifetime(
      services.agents.onDidChange(send),
      services.backends.onDidChange(send),
      services.conversations.onDidChange(({ current, previous }) => {
        if (
          (['status', 'title', 'archived', 'changes', 'unlanded'] as const).some(
            (part) => !isDeepStrictEqual(current?.[part], previous?.[part]),
          )
        )
          void send();
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(send),
      vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('agentCanvas') && send()),
    );
    void send();
    return watching;
  }
}
