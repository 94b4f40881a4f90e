import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { pathBelow } from '../../../checkouts/vscode/editor';
import { CanvasError } from '../../../common/errors';
import type { Attachment } from '../../../protocol/conversation';
import { textAttachment } from '../../chat/context';

const LINES_AROUND_A_PROBLEM = 10;

/** Relative to the agent's folder, so that it also names the file in a worktree, in a container or on a backend. */
function pathOf(uri: vscode.Uri, folder?: string): string {
  if (!folder || !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder)))
    return vscode.workspace.asRelativePath(uri, false);
  // A relative path into another root of the workspace would name the wrong file.
  return pathBelow(folder, uri) ?? uri.fsPath;
}

function excerpt(document: vscode.TextDocument, range: vscode.Range, folder?: string): Attachment {
  const first = range.start.line + 1;
  const last = Math.max(first, range.end.line + (range.end.character ? 1 : 0));
  const name = `${pathOf(document.uri, folder)}:${first === last ? first : `${first}-${last}`}`;
  const caveat = document.isDirty ? '\n(The user has not saved this file, so it differs on disk.)' : '';
  return textAttachment(name, document.getText(range) + caveat);
}

export function selection(folder?: string): Attachment {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editor = [activeTextEditor, ...visibleTextEditors].find((candidate) => candidate?.selection.isEmpty === false);
  if (!editor) throw new CanvasError('nothing-to-attach', l10n.t('Select some text in an editor first.'));
  return excerpt(editor.document, editor.selection, folder);
}

export const isSerious = ({ severity }: vscode.Diagnostic) => severity <= vscode.DiagnosticSeverity.Warning;

export function problems(folder?: string, found = vscode.languages.getDiagnostics()): Attachment {
  const lines = found.flatMap(([uri, diagnostics]) =>
    diagnostics.filter(isSerious).map(({ range: { start }, severity, source, message }) => {
      const kind = [vscode.DiagnosticSeverity[severity].toLowerCase(), source && `(${source})`]
        .filter(Boolean)
        .join(' ');
      return `${pathOf(uri, folder)}:${start.line + 1}:${start.character + 1} ${kind}: ${message}`;
    }),
  );
  if (!lines.length) throw new CanvasError('nothing-to-attach', l10n.t('There are no errors or warnings.'));
  return textAttachment(l10n.t('Problems ({0})', lines.length), lines.join('\n'));
}

/** The problems in a range, or else all of the file's, with the code around the first. */
export function problemsAt(document: vscode.TextDocument, range: vscode.Range): Attachment[] {
  const all = vscode.languages.getDiagnostics(document.uri).filter(isSerious);
  const near = all.filter((problem) => problem.range.intersection(range));
  const chosen = near.length ? near : all;
  const listed = problems(undefined, [[document.uri, chosen]]);
  const { start, end } = chosen[0]!.range;
  const around = new vscode.Range(
    Math.max(0, start.line - LINES_AROUND_A_PROBLEM),
    0,
    end.line + LINES_AROUND_A_PROBLEM + 1,
    0,
  );
  return [listed, excerpt(document, document.validateRange(around))];
}
