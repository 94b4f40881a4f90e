import * as vscode from 'vscode';
import { Lifetime } from '../../../common/lifetime';
import { attention } from '../../../conversations/vscode/target';
import type { Intent } from '../../../protocol/chat';
import { Chat, type ChatUses } from './chat';

const VIEW = 'agentCanvas.chat';
const TAB = 'agentCanvas.chatTab';
const LAST_SHOWN = 'chat.conversation';
const TAB_TITLE_LENGTH = 32;

/** The chat in the sidebar, and those in editor tabs. */
export class Chats extends Lifetime {
  private sidebar?: { chat: Chat; view: vscode.WebviewView };
  /** Asked of the sidebar before the editor had made it. */
  private early?: Intent;
  private readonly tabs = new Map<Chat, vscode.WebviewPanel>();

  constructor(
    private readonly uses: ChatUses,
    private readonly memory: vscode.Memento,
  ) {
    super();
    const { conversations } = uses.services;
    this.add(
      vscode.window.registerWebviewViewProvider(
        VIEW,
        { resolveWebviewView: (view) => this.adoptView(view) },
        { webviewOptions: { retainContextWhenHidden: true } },
      ),
    );
    this.add(
      vscode.window.registerWebviewPanelSerializer(TAB, {
        deserializeWebviewPanel: async (panel, state?: { conversation?: string }) =>
          void this.adoptTab(panel, state?.conversation),
      }),
    );
    this.add(
      conversations.onDidChange(({ id, current, previous }) => {
        const [, panel] = this.tabOf(id) ?? [];
        if (panel && current && current.title !== previous?.title) panel.title = tabTitle(current.title);
      }),
    );
  }

  /** In its tab if it has one, and else in the sidebar. */
  async open(conversation: string | undefined, intent: Intent): Promise<void> {
    if (conversation && this.tabOf(conversation)) return this.openInTab(conversation, intent);
    if (this.sidebar) this.sidebar.chat.show(conversation, intent);
    else {
      this.early = intent;
      void this.memory.update(LAST_SHOWN, conversation);
    }
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  openInTab(conversation: string, intent: Intent): void {
    let [chat, panel] = this.tabOf(conversation) ?? [];
    panel?.reveal();
    const isBesideChat = [...this.tabs.values()].some(({ active }) => active);
    const column = isBesideChat ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    panel ??= vscode.window.createWebviewPanel(TAB, 'Agent Canvas', column, { retainContextWhenHidden: true });
    chat ??= this.adoptTab(panel, conversation);
    chat.show(conversation, intent);
    if (this.sidebar?.chat.conversation === conversation) this.sidebar.chat.show(undefined);
  }

  /** What the sidebar shows, or will when it opens. */
  get inSidebar(): string | undefined {
    return this.memory.get(LAST_SHOWN);
  }

  private tabOf(conversation: string) {
    return [...this.tabs].find(([chat]) => chat.conversation === conversation);
  }

  private adoptView(view: vscode.WebviewView): void {
    const changed = (conversation: string | undefined) => {
      void this.memory.update(LAST_SHOWN, conversation);
      void vscode.commands.executeCommand('setContext', 'agentCanvas.chatHasConversation', conversation !== undefined);
    };
    const chat = new Chat(this.uses, { webview: view.webview, isVisible: () => view.visible, changed }, this.inSidebar);
    this.sidebar = { chat, view };
    if (this.early) chat.show(this.inSidebar, this.early);
    this.early = undefined;
    view.onDidChangeVisibility(() => chat.refresh());
    view.onDidDispose(() => {
      chat.dispose();
      if (this.sidebar?.view === view) this.sidebar = undefined;
    });
  }

  private adoptTab(panel: vscode.WebviewPanel, first: string | undefined): Chat {
    const changed = (conversation: string | undefined) => {
      if (conversation) panel.title = tabTitle(this.uses.services.conversations.get(conversation).summary.title);
      else panel.dispose();
    };
    let { visible } = panel;
    const chat = new Chat(this.uses, { webview: panel.webview, isVisible: () => visible, changed }, first);
    panel.iconPath = new vscode.ThemeIcon('comment-discussion');
    this.tabs.set(chat, panel);
    panel.onDidChangeViewState(() => {
      if (panel.active) attention.show(chat, chat.conversation);
      if (panel.visible === visible) return;
      ({ visible } = panel);
      chat.refresh();
    });
    panel.onDidDispose(() => {
      this.tabs.delete(chat);
      chat.dispose();
    });
    return chat;
  }
}

const tabTitle = (title: string) =>
  title.length > TAB_TITLE_LENGTH ? `${title.slice(0, TAB_TITLE_LENGTH).toWellFormed()}…` : title;
