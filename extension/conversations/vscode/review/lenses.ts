import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { FileChange, Hunk } from '../../../checkouts/store/diff';
import { REAL_FILES } from '../../../checkouts/vscode/editor';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { modeChange } from './diffs';
import type { Review, Reviews } from './reviews';
import { addressOf, VERSION_SCHEME } from './versions';

/** The pending change that a document shows, whether it is the real file or stands in for one. */
export function changeShownBy(reviews: Reviews, uri: vscode.Uri): { review: Review; change: FileChange } | undefined {
  const address = addressOf(uri);
  if (!address) return reviews.find(uri);
  const review = reviews.get(address.conversation);
  const change = review?.changeAt(address.path);
  if (!review || !change || address.kind === 'commit') return undefined;
  const isOther = address.kind === 'checkpoint' && ![change.before?.blob, change.after?.blob].includes(address.blob);
  return isOther ? undefined : { review, change };
}

/** Keep and Reject above each hunk, in plain editors and in diffs. */
export function showLenses(reviews: Reviews): Disposable {
  const changed = new vscode.EventEmitter<void>();
  const provideCodeLenses = (document: vscode.TextDocument) => {
    const found = changeShownBy(reviews, document.uri);
    // Hunks describe the file on the disk, and unsaved lines would put them in the wrong places.
    if (!found || document.isDirty) return [];
    const { review, change } = found;
    const address = addressOf(document.uri);
    const isOldSide =
      address &&
      change.after &&
      (address.kind === 'words' ? !address.text : !('blob' in address) || address.blob !== change.after.blob);
    if (isOldSide) return [];
    const lens = (line: number, title: string, command = '', hunk?: Hunk) => {
      const at = new vscode.Position(Math.min(line, document.lineCount - 1), 0);
      const subject = { conversation: review.id, path: change.path, hunk: hunk?.id };
      return new vscode.CodeLens(new vscode.Range(at, at), {
        title,
        command: command && `agentCanvas.${command}`,
        arguments: [subject],
      });
    };
    const lenses = change.hunks.flatMap((hunk) => {
      const line = hunk.kind === 'lines' ? hunk.after.start : 0;
      const [keep, reject] = labelsOf(change, hunk);
      return [
        lens(line, `$(check) ${keep}`, 'keepChange', hunk),
        lens(line, `$(discard) ${reject}`, 'rejectChange', hunk),
      ];
    });
    if (change.binary && address) {
      const open = {
        title: l10n.t('Open'),
        command: 'agentCanvas.review',
        arguments: [review.id, { path: change.path }],
      };
      lenses.push(new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), open));
    }
    if (change.alsoEdited) lenses.push(lens(lenses[0]!.range.start.line, l10n.t('Also edited by you')));
    return lenses;
  };
  const selector = [...REAL_FILES, VERSION_SCHEME].map((scheme) => ({ scheme }));
  return new Lifetime(
    changed,
    vscode.languages.registerCodeLensProvider(selector, { onDidChangeCodeLenses: changed.event, provideCodeLenses }),
    reviews.onDidChange(() => changed.fire()),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => reviews.find(uri) && changed.fire()),
  );
}

function labelsOf({ before, after }: FileChange, { kind }: Hunk): [keep: string, reject: string] {
  if (kind === 'name') return [l10n.t('Keep Name'), l10n.t('Reject Name')];
  if (kind === 'mode') return [l10n.t('Keep: {0}', modeChange(after!)), l10n.t('Reject')];
  if (kind === 'lines') return [l10n.t('Keep'), l10n.t('Reject')];
  if (!after) return [l10n.t('Keep Deleted'), l10n.t('Restore File')];
  return before ? [l10n.t('Keep File'), l10n.t('Reject File')] : [l10n.t('Keep New File'), l10n.t('Reject New File')];
}
