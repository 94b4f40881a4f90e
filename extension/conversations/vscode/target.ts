import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { Emitter } from '../../common/events';
import { command } from '../../common/vscode/commands';
import type { Conversation } from '../conversation';
import type { Conversations } from '../conversations';
import { oneLine } from '../rows/clip';

/** Which conversation the user is looking at. Chats keep it up to date. */
class Attention {
  private readonly changes = new Emitter();
  readonly onDidChange = this.changes.event;
  private readonly chimes = new Emitter();
  /** Only a page can make a sound. */
  readonly onDidChime = this.chimes.event;
  private readonly shown = new Map<object, string>();
  /** The one last shown or focused. */
  current: string | undefined;
  /** The board is in view, and with it the state of every conversation. */
  overview = false;

  /** Says what a view shows now: nothing, when it is hidden or empty. */
  show(view: object, conversation: string | undefined): void {
    if (conversation) this.shown.set(view, (this.current = conversation));
    else this.shown.delete(view);
    this.changes.fire();
  }

  showOverview(shown: boolean): void {
    this.overview = shown;
    this.changes.fire();
  }

  chime(): void {
    this.chimes.fire();
  }

  isShown(conversation: string): boolean {
    return [...this.shown.values()].includes(conversation);
  }
}

export const attention = new Attention();

/** A command's first argument: an id, or a tree item or menu context that has one. */
export type Target = string | { conversation?: string } | undefined;

export const idOf = (target: Target) => (typeof target === 'string' ? target : target?.conversation);

/** Registers a command about one conversation: the one given, else the one in view, else one that the user picks. */
export function conversationCommand<Args extends unknown[]>(
  conversations: Conversations,
  name: string,
  run: (conversation: Conversation, ...args: Args) => unknown,
): vscode.Disposable {
  return command(name, async (target: Target, ...args: Args) => {
    await conversations.loaded;
    const { current } = attention;
    const id =
      idOf(target) ?? (current && attention.isShown(current) ? current : await pickConversation(conversations));
    return id === undefined ? undefined : run(conversations.get(id), ...args);
  });
}

async function pickConversation(conversations: Conversations): Promise<string | undefined> {
  const items = conversations
    .summaries()
    .toSorted((a, b) => b.updatedAt - a.updatedAt)
    .map(({ id, title, agent, directory }) => ({ id, label: title, description: agent, detail: directory }));
  const placeHolder = items.length ? l10n.t('Which conversation?') : l10n.t('There are no conversations yet');
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.id;
}

export async function pickTurn(conversation: Conversation): Promise<number | undefined> {
  const rows = await conversation.session.read((reader) => reader.before());
  const items = rows.flatMap((row) =>
    row.kind === 'user' ? [{ turn: row.turn, label: `${row.turn}. ${oneLine(row.text)}` }] : [],
  );
  return (await vscode.window.showQuickPick(items.reverse(), { placeHolder: l10n.t('Just before which turn?') }))?.turn;
}
