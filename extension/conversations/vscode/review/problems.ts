import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { FileChange } from '../../../checkouts/store/diff';
import { pathBelow } from '../../../checkouts/vscode/editor';
import type { Disposable } from '../../../common/lifetime';
import type { Conversations } from '../../conversations';
import { tell } from './notices';
import type { Review } from './reviews';

/** By file, the problems that the editor knew. A file that was open and had none has an empty list. */
type Known = Map<string, string[]>;

const MOST_SENT = 50;

/** Finds the errors and warnings that an agent's work brought. */
export class Problems implements Disposable {
  private readonly atTurnStart = new Map<string, Known>();
  private readonly subscription: Disposable;

  constructor(conversations: Conversations) {
    this.subscription = conversations.onDidChange(({ id, current, previous }) => {
      if (!current) this.atTurnStart.delete(id);
      else if (current.status === 'working' && previous?.status !== 'working' && previous?.status !== 'waiting') {
        this.atTurnStart.set(id, knownBelow(current.directory));
      }
    });
  }

  /** Most language servers look only at open files. Where one had not looked before, only the agent's lines count. */
  introduced(review: Review): string[] {
    const before = this.atTurnStart.get(review.id);
    const files = new Map(review.changes.map(({ path }) => [review.uriOf(path).toString(), path]));
    for (const key of before?.keys() ?? [])
      files.set(key, pathBelow(review.checkout.root, vscode.Uri.parse(key)) ?? key);
    return [...files].flatMap(([key, path]) => {
      const uri = vscode.Uri.parse(key);
      const old = before?.get(key)?.slice();
      const isNew = (problem: vscode.Diagnostic) => {
        if (!old) return touches(review.changeAt(path), problem.range);
        const position = old.indexOf(problem.message);
        if (position >= 0) old.splice(position, 1);
        return position < 0;
      };
      return seriousIn(uri)
        .filter(isNew)
        .map((problem) => toText(path, problem));
    });
  }

  async send(review: Review): Promise<void> {
    const problems = this.introduced(review);
    if (!problems.length) {
      tell(l10n.t('The editor reports no new problems in the files that it has looked at.'));
      return;
    }
    const rest = problems.length > MOST_SENT ? [`- and ${problems.length - MOST_SENT} more`] : [];
    const text = [
      'The editor reports these new problems after your changes. Please fix them.\n',
      ...problems.slice(0, MOST_SENT),
      ...rest,
    ];
    await review.conversation.send({ text: text.join('\n') });
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

const seriousIn = (uri: vscode.Uri) =>
  vscode.languages.getDiagnostics(uri).filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);

function knownBelow(folder: string): Known {
  const uris = [
    ...vscode.workspace.textDocuments.map(({ uri }) => uri),
    ...vscode.languages.getDiagnostics().map(([uri]) => uri),
  ];
  const below = uris.filter((uri) => pathBelow(folder, uri) !== undefined);
  return new Map(below.map((uri) => [uri.toString(), seriousIn(uri).map(({ message }) => message)]));
}

function touches(change: FileChange | undefined, { start, end }: vscode.Range): boolean {
  return (change?.hunks ?? []).some(
    (hunk) =>
      hunk.kind === 'file' ||
      (hunk.kind === 'lines' &&
        hunk.after.start <= end.line &&
        start.line < hunk.after.start + Math.max(hunk.after.count, 1)),
  );
}

function toText(path: string, { range: { start }, severity, message, source }: vscode.Diagnostic): string {
  const kind = severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning';
  return `- ${path}:${start.line + 1}:${start.character + 1} ${kind}${source ? ` (${source})` : ''}: ${message}`;
}
