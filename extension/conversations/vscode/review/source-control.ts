import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { isRegular, statOf, type FileChange } from '../../../checkouts/store/diff';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { inBackground } from '../../../common/log';
import { describe } from './diffs';
import type { Review, Reviews } from './reviews';
import { versionUri } from './versions';

/** Rows have a scheme of their own, so that they show the path from the checkout's root and none of git's marks. */
const ROW_SCHEME = 'agent-canvas-change';

interface Row extends vscode.SourceControlResourceState {
  conversation: string;
  path: string;
}

const counts = ({ added, removed }: { added: number; removed: number }) => `+${added} −${removed}`;

/** One provider with a group for each conversation. It is there only while it has something to show. */
export class AgentChanges implements Disposable {
  private control: vscode.SourceControl | undefined;
  private readonly groups = new Map<string, vscode.SourceControlResourceGroup>();
  private inGutter = '';
  private readonly lifetime: Lifetime;

  constructor(private readonly reviews: Reviews) {
    this.lifetime = new Lifetime(
      reviews.onDidChange((id) => inBackground('Showing changes', this.update(id))),
      vscode.window.registerFileDecorationProvider({ provideFileDecoration: decorationOf }),
      { dispose: () => this.control?.dispose() },
    );
  }

  dispose(): void {
    this.lifetime.dispose();
  }

  private async update(id: string): Promise<void> {
    const review = this.reviews.get(id);
    const view = review?.view;
    const listed = () => (view ? review.checkout.ledger.listed : []);
    const kept = view && !listed().length ? await review.checkout.unlanded(view) : [];
    if (this.reviews.get(id) !== review || review?.view?.now !== view?.now || review?.view?.baseline !== view?.baseline)
      return;
    const changes = listed().length ? listed() : kept;
    if (review && (changes.length || view?.unread.length))
      this.fill(review, changes, kept.length > 0 && changes === kept);
    else {
      this.groups.get(id)?.dispose();
      this.groups.delete(id);
    }
    if (this.groups.size) return this.offerGutter();
    this.control?.dispose();
    this.control = undefined;
    this.inGutter = '';
  }

  private fill(review: Review, changes: FileChange[], kept: boolean): void {
    const { id: conversation } = review;
    if (!this.control) {
      this.control = vscode.scm.createSourceControl('agentCanvas', l10n.t('Agent Changes'));
      this.control.inputBox.visible = false;
      // Git counts the same files in the activity bar.
      this.control.count = 0;
    }
    const group =
      this.groups.get(conversation) ??
      Object.assign(this.control.createResourceGroup(conversation, ''), { conversation });
    this.groups.set(conversation, group);
    const title = review.name;
    const state = kept ? 'kept' : 'pending';
    group.label = `${counts(statOf(changes))}  ${kept ? l10n.t('Kept, not landed: {0}', title) : title}`;
    group.contextValue = `${state} ${review.checkout.place}`;
    // The editor compares a command's arguments by identity, and would draw every row again.
    const commands = new Map((group.resourceStates as Row[]).map(({ path, command }) => [path, command]));
    const row = (path: string, mark: Mark, tooltip: string): Row => ({
      conversation,
      path,
      resourceUri: vscode.Uri.from({ scheme: ROW_SCHEME, path: `/${path}`, query: mark }),
      contextValue: mark === '!' ? 'unread' : state,
      decorations: { strikeThrough: mark === 'D', tooltip },
      command: commands.get(path) ?? {
        title: l10n.t('Open Changes'),
        command: 'agentCanvas.review',
        arguments: [conversation, { path }],
      },
    });
    group.resourceStates = [
      ...changes.map((change) => row(change.path, markOf(change), tooltipOf(change))),
      ...(review.view?.unread ?? []).map((path) => row(path, '!', l10n.t('Cannot be read, so it is in no checkpoint'))),
    ];
  }

  /** The editor asks a provider once for each file, so it is given a new one when other files have changes. */
  private offerGutter(): void {
    const files = this.reviews
      .all()
      .flatMap(({ id, changes }) => changes.map(({ path }) => id + path))
      .join('\0');
    if (!this.control || files === this.inGutter) return;
    this.inGutter = files;
    this.control.quickDiffProvider = {
      provideOriginalResource: (uri) => {
        const found = this.reviews.find(uri);
        if (!found || found.change.binary || !isRegular(found.change.after)) return undefined;
        return versionUri(found.review, found.change.path, { kind: 'baseline' });
      },
    };
  }
}

type Mark = 'A' | 'D' | 'R' | 'M' | '!';

const markOf = ({ before, after, renamedFrom }: FileChange): Mark =>
  !before ? 'A' : !after ? 'D' : renamedFrom ? 'R' : 'M';

function tooltipOf(change: FileChange): string {
  const parts = [describe(change) ?? counts(change), change.alsoEdited && l10n.t('Also edited by you')];
  return parts.filter(Boolean).join(' · ');
}

function decorationOf(uri: vscode.Uri): vscode.FileDecoration | undefined {
  if (uri.scheme !== ROW_SCHEME || !uri.query) return undefined;
  const looks: Record<Mark, [tooltip: string, color: string]> = {
    A: [l10n.t('Added'), 'added'],
    D: [l10n.t('Deleted'), 'deleted'],
    R: [l10n.t('Renamed'), 'renamed'],
    M: [l10n.t('Modified'), 'modified'],
    '!': [l10n.t('Unreadable'), 'conflicting'],
  };
  const [tooltip, color] = looks[uri.query as Mark];
  return new vscode.FileDecoration(
    uri.query,
    tooltip,
    new vscode.ThemeColor(`gitDecoration.${color}ResourceForeground`),
  );
}
