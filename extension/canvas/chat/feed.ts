import { Lifetime } from '../../common/lifetime';
import type { Conversation } from '../../conversations/conversation';
import { PAGE_ROWS, pageOf, type ChatDetail, type ChatPatch, type TextPatch } from '../../protocol/chat';
import type { Draft, Row } from '../../protocol/rows';

/** A change goes out at once; those that follow within this time go together. */
const BATCH_MS = 15;

export type FeedSource = Pick<Conversation, 'id' | 'draft' | 'onDidChange' | 'onDidChangeRows' | 'follow' | 'rows'>;

export interface FeedOptions {
  detail(): ChatDetail;
  send(patch: ChatPatch): void;
  fail(error: unknown): void;
  batchMs?: number;
}

/** Sends a page the last rows of a conversation, then the pages that it asks for and whatever changes. */
export class Feed extends Lifetime {
  private number = 0;
  private total = 0;
  private changed = new Map<number, Row>();
  private readonly wanted = new Set<number>();
  private sentDraft?: Draft;
  private detailChanged = true;
  private startOver = true;
  private due = false;
  private busy = false;
  private ended = false;

  constructor(
    private readonly source: FeedSource,
    private readonly options: FeedOptions,
    position?: number,
  ) {
    super();
    this.add({ dispose: () => (this.ended = true) });
    this.add(source.follow());
    this.add(
      source.onDidChange(() => {
        this.detailChanged = true;
        this.wake();
      }),
    );
    this.add(
      source.onDidChangeRows((change) => {
        if (change.kind === 'put') this.changed.set(change.position, change.row);
        if (change.kind === 'reset') {
          this.startOver = true;
          this.changed.clear();
        }
        this.wake();
      }),
    );
    if (position === undefined) this.wake();
    else this.load(position);
  }

  load(position: number): void {
    this.wanted.add(pageOf(position));
    this.wake();
  }

  private wake(): void {
    this.due = true;
    if (!this.busy) void this.drain();
  }

  private async drain(): Promise<void> {
    this.busy = true;
    // A draft that becomes a row is two changes in one tick, and must be one patch.
    await Promise.resolve();
    while (this.due && !this.ended) {
      this.due = false;
      await this.flush().catch((error: unknown) => this.ended || this.options.fail(error));
      await new Promise((resolve) => setTimeout(resolve, this.options.batchMs ?? BATCH_MS));
    }
    this.busy = false;
  }

  private async flush(): Promise<void> {
    const fresh = this.startOver;
    const firsts = [...(fresh ? [undefined] : []), ...this.wanted];
    this.startOver = false;
    this.wanted.clear();
    const pages = await Promise.all(firsts.map((first) => this.source.rows(first, PAGE_ROWS))).catch((error) => {
      this.startOver ||= fresh;
      throw error;
    });
    if (this.ended || this.startOver) return;
    if (fresh) {
      this.number = this.total = 0;
      this.sentDraft = undefined;
    }

    // A row that changed during the read is newer than the page's copy of it.
    const read = pages.flatMap(({ first, rows }) => rows.map((row, index) => [first + index, row] as const));
    const rows = [...new Map([...read, ...this.changed])];
    this.changed = new Map();
    for (const page of pages) this.total = Math.max(this.total, page.total);
    for (const [position] of rows) this.total = Math.max(this.total, position + 1);

    const patch: ChatPatch = { conversation: this.source.id, number: this.number++, total: this.total };
    if (rows.length) patch.rows = rows;
    if (fresh || this.detailChanged) patch.detail = this.options.detail();
    this.detailChanged = false;
    const { draft } = this.source;
    if (draft !== this.sentDraft) patch.draft = draft ? draftPatch(this.sentDraft, draft) : null;
    this.sentDraft = draft;
    this.options.send(patch);
  }
}

const textPatch = (sent = '', text: string): TextPatch =>
  text.startsWith(sent) ? [sent.length, text.slice(sent.length)] : [0, text];

const draftPatch = (sent: Draft | undefined, { id, text, reasoning }: Draft) => ({
  id,
  text: textPatch(sent?.text, text),
  reasoning: textPatch(sent?.reasoning, reasoning),
});
