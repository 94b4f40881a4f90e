import * as vscode from 'vscode';
import defaults from '../../../../config/defaults.json';
import { recheckFiles, uriOf } from '../../../backends/vscode/files';
import type { Checkout } from '../../../checkouts/checkout';
import type { View } from '../../../checkouts/ledger';
import type { FileChange } from '../../../checkouts/store/diff';
import { pathBelow } from '../../../checkouts/vscode/editor';
import { Emitter } from '../../../common/events';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { inBackground, log } from '../../../common/log';
import type { Shell } from '../../../common/shell';
import type { Summary } from '../../../protocol/conversation';
import { isActive } from '../../../protocol/stages';
import type { Conversation } from '../../conversation';
import type { Conversations } from '../../conversations';
import { attention } from '../target';

/** A sandbox's files are not opened as local ones, or git and other extensions would run what they find beside them. */
export function realUri({ backend, summary }: Conversation, shell: Shell, root: string, path: string): vscode.Uri {
  const file = shell.path.join(root, path);
  const inSandbox = summary.place === 'container' && pathBelow(root, vscode.Uri.file(summary.directory)) !== undefined;
  return shell.local && !inSandbox ? vscode.Uri.file(file) : uriOf(backend, file);
}

/** One conversation's changes, kept up to date. */
export class Review implements Disposable {
  view: View | undefined;
  private byPath = new Map<string, FileChange>();
  private byUri = new Map<string, FileChange>();
  private fingerprint = '';
  private readonly lifetime: Lifetime;

  constructor(
    readonly conversation: Conversation,
    readonly checkout: Checkout,
    private readonly conversations: Conversations,
    private readonly changed: () => void,
  ) {
    this.lifetime = new Lifetime(
      checkout.watch(),
      checkout.ledger.viewed.event((view) => this.take(view)),
      checkout.ledger.glanced.event(() => this.takeAhead()),
      checkout.onDidChange((cause) => cause === 'saved' && inBackground('Listing changes', this.refresh())),
    );
  }

  get id(): string {
    return this.conversation.id;
  }

  /** Its title, made unique: the conversations of a race share one, and a tab is known only by its label. */
  get name(): string {
    const { id, title, agent } = this.conversation.summary;
    const isShared = this.conversations.summaries().some((other) => other.id !== id && other.title === title);
    return isShared ? `${title} · ${agent} ${id.slice(0, 4)}` : title;
  }

  get changes(): FileChange[] {
    return this.view?.changes ?? [];
  }

  refresh(): Promise<View> {
    return this.checkout.ledger.view();
  }

  changeAt(path: string): FileChange | undefined {
    return this.byPath.get(path);
  }

  changeOf(file: vscode.Uri): FileChange | undefined {
    return this.byUri.get(file.toString());
  }

  /** The real file. */
  uriOf(path: string): vscode.Uri {
    const { shell, root } = this.checkout;
    return realUri(this.conversation, shell, root, path);
  }

  dispose(): void {
    this.lifetime.dispose();
  }

  /** Only a new row is worth showing before the view that follows. */
  private takeAhead(): void {
    if (this.checkout.ledger.listed.length === this.changes.length) return;
    this.fingerprint = '';
    this.changed();
  }

  private take(view: View): void {
    const { baseline, now, missing, unread, record } = view;
    const fingerprint = [
      baseline,
      now,
      missing,
      unread,
      record.marks.landed,
      record.published,
      record.steps.length,
    ].join();
    this.view = view;
    if (fingerprint === this.fingerprint) return;
    this.fingerprint = fingerprint;
    this.byPath = new Map(view.changes.map((change) => [change.path, change]));
    this.byUri = new Map(view.changes.map((change) => [this.uriOf(change.path).toString(), change]));
    recheckFiles(this.conversation.backend);
    this.changed();
  }
}

/** The conversations that this window reviews: those that the user turned to, then the latest of this workspace. */
export class Reviews implements Disposable {
  private readonly changes = new Emitter<string>();
  /** Gives the conversation whose review began, changed or ended. */
  readonly onDidChange = this.changes.event;
  private readonly opening = new Map<string, Promise<Review>>();
  private readonly ready = new Map<string, Review>();
  /** Latest first. */
  private visited: string[] = [];
  private readonly lifetime: Lifetime;

  constructor(private readonly conversations: Conversations) {
    const follow = () => this.follow();
    this.lifetime = new Lifetime(
      conversations.onDidChange(({ id, current, previous }) => {
        if (current?.title !== previous?.title && this.ready.has(id)) this.changes.fire(id);
        if (hasWork(current) !== hasWork(previous) || current?.archived !== previous?.archived) follow();
      }),
      attention.onDidChange(() => {
        if (attention.current && attention.current !== this.visited[0]) this.visit(attention.current);
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(follow),
    );
    inBackground('Finding work to review', conversations.loaded.then(follow));
  }

  /** The one that the user last turned to comes first. */
  all(): Review[] {
    return [...new Set([...this.visited, ...this.ready.keys()])].flatMap((id) => this.ready.get(id) ?? []);
  }

  get(id: string): Review | undefined {
    return this.ready.get(id);
  }

  /** Up to date when it resolves, unless it already lists `path`: the diff of one file follows the disk by itself. */
  async open(id: string, path?: string): Promise<Review> {
    await this.conversations.loaded;
    const review = this.start(id);
    this.visit(id);
    if (path === undefined || !(await review).changeAt(path)) await (await review).refresh();
    return review;
  }

  find(file: vscode.Uri): { review: Review; change: FileChange } | undefined {
    const review = this.all().find((each) => each.changeOf(file));
    return review && { review, change: review.changeOf(file)! };
  }

  dispose(): void {
    this.lifetime.dispose();
    for (const id of this.opening.keys()) this.end(id);
  }

  private visit(id: string): void {
    this.visited = [...new Set([id, ...this.visited])].slice(0, defaults.limits.liveReviews);
    this.follow();
  }

  private follow(): void {
    const summaries = new Map(this.conversations.summaries().map((summary) => [summary.id, summary]));
    const isHere = ({ id, folder, directory }: Summary) =>
      ['managed', 'container'].includes(this.conversations.get(id).backend.kind) &&
      (inWorkspace(folder) || inWorkspace(directory));
    const here = [...summaries.values()].filter((summary) => hasWork(summary) && isHere(summary));
    // A review that is open stays so when its last change is settled: that can be undone, and the work may still land.
    const visited = this.visited.filter(
      (id) => hasWork(summaries.get(id)) || (this.opening.has(id) && summaries.has(id)),
    );
    const ranked = [...visited, ...here.toSorted((a, b) => b.updatedAt - a.updatedAt).map(({ id }) => id)];
    // Conversations that were handed work share a checkout, which is shown once.
    const byCheckout = Map.groupBy(ranked, (id) => summaries.get(id)!.checkout);
    const wanted = [...byCheckout.values()].map(([id]) => id!).slice(0, defaults.limits.liveReviews);
    for (const id of this.opening.keys()) if (!wanted.includes(id)) this.end(id);
    for (const id of wanted.filter((each) => !this.opening.has(each))) {
      inBackground(
        'Listing changes',
        this.start(id).then((review) => review.refresh()),
      );
    }
  }

  private start(id: string): Promise<Review> {
    const known = this.opening.get(id);
    if (known) return known;
    const conversation = this.conversations.get(id);
    const opening = conversation.requireCheckout().then((checkout) => {
      const review = new Review(conversation, checkout, this.conversations, () => this.changes.fire(id));
      if (this.opening.get(id) === opening) this.ready.set(id, review);
      else review.dispose();
      return review;
    });
    this.opening.set(id, opening);
    opening.catch((error: unknown) => {
      log.debug('Could not open a review', error);
      if (this.opening.get(id) === opening) this.opening.delete(id);
    });
    return opening;
  }

  private end(id: string): void {
    this.ready.get(id)?.dispose();
    this.opening.delete(id);
    if (this.ready.delete(id)) this.changes.fire(id);
  }
}

function hasWork(summary?: Summary): boolean {
  if (!summary?.checkout || summary.archived) return false;
  return isActive(summary.status) || Boolean(summary.changes?.files);
}

function inWorkspace(folder: string): boolean {
  const uri = vscode.Uri.file(folder);
  return (vscode.workspace.workspaceFolders ?? []).some(
    (open) => (pathBelow(open.uri.fsPath, uri) ?? pathBelow(folder, open.uri)) !== undefined,
  );
}
