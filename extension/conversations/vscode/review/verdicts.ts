import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { FileChange, Hunk } from '../../../checkouts/store/diff';
import { CanvasError } from '../../../common/errors';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { command } from '../../../common/vscode/commands';
import type { Conversations } from '../../conversations';
import { conversationCommand } from '../target';
import { isInOverview, showChange, showChanges, tabsTitled, titleOf } from './diffs';
import { changeShownBy } from './lenses';
import { tell } from './notices';
import type { Review, Reviews } from './reviews';
import { addressOf } from './versions';

type Verdict = 'keep' | 'reject';

/** What a lens or a row of Source Control passes. */
interface Subject {
  conversation: string;
  path: string;
  hunk?: string;
}

/** What the gutter's peek passes, with lines counted from 1. */
interface PeekedChange {
  modifiedStartLineNumber: number;
}

const UNDO_OFFERED_MS = 30_000;

/** Keep and Reject for a hunk, files or everything, by lens, row, peek or key. */
export class Verdicts implements Disposable {
  private readonly undo = vscode.window.createStatusBarItem(
    'agentCanvas.undoReject',
    vscode.StatusBarAlignment.Left,
    1,
  );
  private undoTimer: NodeJS.Timeout | undefined;
  private readonly lifetime = new Lifetime(this.undo, { dispose: () => clearTimeout(this.undoTimer) });

  constructor(
    conversations: Conversations,
    private readonly reviews: Reviews,
  ) {
    this.undo.name = l10n.t('Undo Reject');
    this.undo.text = `$(redo) ${this.undo.name}`;
    const updateContext = () =>
      void vscode.commands.executeCommand('setContext', 'agentCanvas.reviewing', !!this.inEditor());
    const disposables = [
      ...(['keep', 'reject'] as const).flatMap((verdict) => [
        command(`${verdict}Change`, (from?: Subject | vscode.Uri, peeked?: PeekedChange[], index = 0) =>
          this.onHunk(verdict, from, Array.isArray(peeked) ? peeked[index as number] : undefined),
        ),
        command(`${verdict}File`, (...rows: (Subject | vscode.Uri)[]) => this.onFiles(verdict, rows)),
        conversationCommand(conversations, `${verdict}All`, async ({ id }) =>
          this.give(verdict, await reviews.open(id)),
        ),
      ]),
      conversationCommand(conversations, 'undoReject', ({ id }) => this.undoReject(id)),
      vscode.window.onDidChangeActiveTextEditor(updateContext),
      vscode.window.tabGroups.onDidChangeTabs(updateContext),
      vscode.window.tabGroups.onDidChangeTabGroups(updateContext),
      reviews.onDidChange(updateContext),
    ];
    for (const disposable of disposables) this.lifetime.add(disposable);
  }

  dispose(): void {
    this.lifetime.dispose();
  }

  private inEditor(uri = vscode.window.activeTextEditor?.document.uri) {
    return uri && changeShownBy(this.reviews, uri);
  }

  private async onHunk(verdict: Verdict, from?: Subject | vscode.Uri, peeked?: PeekedChange): Promise<void> {
    if (isSubject(from)) return this.give(verdict, await this.reviewOf(from.conversation), [from.path], from.hunk);
    const editor = vscode.window.activeTextEditor;
    const shown = this.inEditor(from);
    if (!shown) throw nothingHere();
    const { review } = shown;
    const document = vscode.workspace.textDocuments.find(({ uri }) => review.changeOf(uri) === shown.change);
    if (document?.isDirty && (await document.save())) await review.refresh();
    const change = review.changeAt(shown.change.path);
    if (!change) throw nothingHere();
    const line = peeked ? peeked.modifiedStartLineNumber - 1 : (editor?.selection.active.line ?? 0);
    const side = !peeked && editor && addressOf(editor.document.uri)?.kind === 'baseline' ? 'before' : 'after';
    const hunk = nearest(change, line, side);
    // A key never decides about lines that are out of sight: it shows them first.
    if (!peeked && editor && hunk.kind === 'lines') {
      const { start, count } = hunk[side];
      const isSeen = editor.visibleRanges.some(
        (range) => range.start.line <= start + count && start - 1 <= range.end.line,
      );
      if (!isSeen) return reveal(editor, start);
    }
    return this.give(verdict, review, [change.path], hunk.id);
  }

  private async onFiles(verdict: Verdict, from: (Subject | vscode.Uri)[]): Promise<void> {
    const rows = from.filter(isSubject);
    for (const [conversation, own] of Map.groupBy(rows, (row) => row.conversation)) {
      await this.give(
        verdict,
        await this.reviewOf(conversation),
        own.map(({ path }) => path),
      );
    }
    if (rows.length) return;
    const shown = this.inEditor(from.find((each) => each instanceof vscode.Uri));
    if (!shown) throw nothingHere();
    await this.give(verdict, shown.review, [shown.change.path]);
  }

  private async give(verdict: Verdict, review: Review, paths?: string[], hunk?: string): Promise<void> {
    const earlier = review.changes;
    await review.checkout[verdict === 'keep' ? 'keep' : 'rejectSome']({ paths, hunk });
    if (verdict === 'reject') this.offerUndo(review.id);
    await review.refresh();
    await moveOn(this.reviews, review, earlier, paths?.at(-1), hunk);
  }

  private async reviewOf(id: string): Promise<Review> {
    return this.reviews.get(id) ?? this.reviews.open(id);
  }

  private offerUndo(conversation: string): void {
    this.undo.command = { title: this.undo.text, command: 'agentCanvas.undoReject', arguments: [conversation] };
    this.undo.show();
    clearTimeout(this.undoTimer);
    this.undoTimer = setTimeout(() => this.undo.hide(), UNDO_OFFERED_MS);
  }

  private async undoReject(id: string): Promise<void> {
    const review = await this.reviewOf(id);
    const count = review.changes.length;
    await review.checkout.undoReject();
    this.undo.hide();
    await review.refresh();
    if (review.changes.length !== count && isInOverview(review))
      await showChanges(review, titleOf(review), review.changes, 'pending');
  }
}

const isSubject = (from: unknown): from is Subject =>
  typeof from === 'object' && from !== null && 'conversation' in from;

const nothingHere = () =>
  new CanvasError('no-change', l10n.t('This editor shows no change of an agent that waits for review.'));

function nearest({ hunks }: FileChange, line: number, side: 'before' | 'after'): Hunk {
  const distance = (hunk: Hunk) =>
    hunk.kind === 'lines'
      ? Math.max(hunk[side].start - line, line - (hunk[side].start + Math.max(hunk[side].count, 1) - 1), 0)
      : Infinity;
  return hunks.reduce((best, hunk) => (distance(hunk) < distance(best) ? hunk : best));
}

function reveal(editor: vscode.TextEditor, line: number): void {
  editor.selection = new vscode.Selection(line, 0, line, 0);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Goes to the next hunk of the file, or else to the next file. A user who is looking at something else is left there. */
async function moveOn(
  reviews: Reviews,
  review: Review,
  earlier: FileChange[],
  path?: string,
  hunk?: string,
): Promise<void> {
  const position = earlier.findIndex((change) => change.path === path);
  const rest = path === undefined ? undefined : review.changeAt(path);
  const editor = vscode.window.activeTextEditor;
  if (rest) {
    const decided = earlier[position]?.hunks.findIndex(({ id }) => id === hunk) ?? 0;
    const next = rest.hunks[decided] ?? rest.hunks[0];
    if (editor && next?.kind === 'lines' && reviews.find(editor.document.uri)?.change === rest)
      reveal(editor, next.after.start);
    return;
  }
  const later = new Set(earlier.slice(position + 1).map((change) => change.path));
  const [onward = [], skipped = []] = [true, false].map((is) =>
    review.changes.filter((change) => later.has(change.path) === is),
  );
  const remaining = [...onward, ...skipped];
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  const input = tab?.input instanceof vscode.TabInputTextDiff ? tab.input : undefined;
  const address = input && addressOf(input.original);
  const inDiff =
    path === undefined ? address?.conversation === review.id : input?.modified.path === review.uriOf(path).path;
  if (isInOverview(review) && remaining.length) {
    // The editor's list of files is fixed once shown, so it is shown again, from the next file on.
    await showChanges(review, titleOf(review), remaining, 'pending');
    await vscode.commands.executeCommand('multiDiffEditor.goToNextChange');
  } else if (inDiff && remaining[0]) await showChange(review, remaining[0], 'pending');
  if (remaining.length) return;
  await vscode.window.tabGroups.close(
    [...tabsTitled(titleOf(review)), ...(inDiff ? [tab!] : [])].filter(({ isDirty }) => !isDirty),
  );
  if (!(await review.checkout.unlanded(review.view)).length) return;
  const land = { label: l10n.t('Land'), command: 'agentCanvas.land', args: [review.id] };
  tell(l10n.t('Everything is reviewed. What you kept is not in your folder yet.'), land);
}
