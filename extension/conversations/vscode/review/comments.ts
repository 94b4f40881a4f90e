import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { CanvasError } from '../../../common/errors';
import { Emitter } from '../../../common/events';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { inBackground } from '../../../common/log';
import type { StoredFile } from '../../../common/stored';
import { command } from '../../../common/vscode/commands';
import type { Conversation } from '../../conversation';
import type { Conversations } from '../../conversations';
import { tell } from './notices';
import type { Remark } from './remarks';
import type { Reviews } from './reviews';
import { addressOf } from './versions';

const QUOTED_LINES = 20;

/** Comments on lines, which wait until they are sent as one message. They outlast a reload. */
export class Comments implements Disposable {
  private readonly controller = vscode.comments.createCommentController('agentCanvas', 'Agent Canvas');
  private readonly threads = new Map<vscode.CommentThread, Remark>();
  private readonly changes = new Emitter();
  readonly onDidChange = this.changes.event;
  private readonly lifetime: Lifetime;

  constructor(
    conversations: Conversations,
    private readonly reviews: Reviews,
    private readonly file: StoredFile<Remark[]>,
  ) {
    this.controller.options = {
      prompt: l10n.t('Comment for the agent'),
      placeHolder: l10n.t('What should change here?'),
    };
    inBackground('Reading comments', this.restore());
    let files = '';
    this.lifetime = new Lifetime(
      this.controller,
      command('addComment', (reply: vscode.CommentReply) => this.add(reply)),
      command('deleteComment', (thread: vscode.CommentThread) => this.drop([thread])),
      conversations.onDidChange(
        ({ id, current }) => current || inBackground('Dropping comments', this.drop(this.of(id))),
      ),
      // A new provider makes the editor ask again which lines take comments.
      reviews.onDidChange(() => {
        const now = reviews
          .all()
          .flatMap(({ changes }) => changes.map(({ path }) => path))
          .join('\0');
        if (now !== files) this.offerRanges();
        files = now;
      }),
    );
    this.offerRanges();
  }

  /** The conversation of each comment that waits. */
  waiting(): string[] {
    return [...this.threads.values()].map(({ conversation }) => conversation);
  }

  /** They stay if the message cannot be sent. */
  async send(conversation: Conversation): Promise<void> {
    const threads = this.of(conversation.id);
    if (!threads.length) {
      tell(l10n.t('There are no comments to send. Add one with the + beside a line of the review.'));
      return;
    }
    const remarks = threads.map((thread) => this.threads.get(thread)!);
    const ordered = remarks.toSorted((a, b) => a.path.localeCompare(b.path) || a.lines[0] - b.lines[0]);
    await conversation.send({
      text: ['Please address these comments on your changes.', ...ordered.map(toText)].join('\n\n'),
    });
    await this.drop(threads);
  }

  dispose(): void {
    this.lifetime.dispose();
  }

  private async restore(): Promise<void> {
    for (const remark of (await this.file.read()) ?? []) {
      const range = new vscode.Range(remark.lines[0], 0, remark.lines[1], 0);
      this.show(this.controller.createCommentThread(vscode.Uri.parse(remark.uri), range, []), remark);
    }
  }

  private placeOf(uri: vscode.Uri): { conversation: string; path: string } | undefined {
    const found = this.reviews.find(uri);
    return found ? { conversation: found.review.id, path: found.change.path } : addressOf(uri);
  }

  private offerRanges(): void {
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        this.placeOf(uri) ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
    };
  }

  private async add({ thread, text }: vscode.CommentReply): Promise<void> {
    const place = this.placeOf(thread.uri);
    if (!place)
      throw new CanvasError(
        'no-change',
        l10n.t('This file is no longer under review. Copy your comment into the chat.'),
      );
    if (!text.trim()) return;
    const { start, end } = thread.range ?? new vscode.Range(0, 0, 0, 0);
    const document = await vscode.workspace.openTextDocument(thread.uri);
    const quoted = new vscode.Range(start.line, 0, Math.min(end.line, start.line + QUOTED_LINES - 1) + 1, 0);
    const quote = document.getText(quoted).trimEnd();
    const { conversation, path } = place;
    const remark: Remark = {
      id: randomUUID(),
      conversation,
      path,
      uri: thread.uri.toString(),
      lines: [start.line, end.line],
      quote,
      text: text.trim(),
    };
    await this.file.update((stored = []) => [...stored, remark]);
    this.show(thread, remark);
  }

  private show(thread: vscode.CommentThread, remark: Remark): void {
    thread.comments = [{ author: { name: l10n.t('You') }, body: remark.text, mode: vscode.CommentMode.Preview }];
    thread.label = l10n.t('Not sent yet');
    thread.canReply = false;
    this.threads.set(Object.assign(thread, { conversation: remark.conversation }), remark);
    this.changes.fire();
  }

  private of(conversation: string): vscode.CommentThread[] {
    return [...this.threads].flatMap(([thread, remark]) => (remark.conversation === conversation ? thread : []));
  }

  private async drop(threads: vscode.CommentThread[]): Promise<void> {
    if (!threads.length) return;
    const ids = new Set(threads.map((thread) => this.threads.get(thread)?.id));
    for (const thread of threads) {
      this.threads.delete(thread);
      thread.dispose();
    }
    this.changes.fire();
    await this.file.update((stored = []) => stored.filter(({ id }) => !ids.has(id)));
  }
}

function toText({ path, uri, lines: [first, last], quote, text }: Remark): string {
  const place = `${path}:${first + 1}${last > first ? `-${last + 1}` : ''}`;
  const age = addressOf(vscode.Uri.parse(uri)) ? ' (in an earlier version)' : '';
  return `${place}${age}\n${quote.replaceAll(/^/gm, '> ')}\n\n${text}`;
}
