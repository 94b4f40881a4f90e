import * as vscode from 'vscode';
import type { Ledger } from '../../../checkouts/ledger';
import { readCommitted } from '../../../checkouts/repository/branch';
import { isRegular } from '../../../checkouts/store/diff';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import type { Conversations } from '../../conversations';
import { type Review, type Reviews } from './reviews';

export const VERSION_SCHEME = 'agent-canvas-version';

/** Which content a read-only document has. */
export type Version =
  /** The file before the agent's changes. It moves on as they are kept. */
  | { kind: 'baseline' }
  | { kind: 'checkpoint' | 'commit'; blob: string }
  /** Says in words what a diff of lines cannot show. */
  | { kind: 'words'; text: string };

type Address = Version & { conversation: string; path: string };

/** It has the real file's path, so the editor gives it the same name and language. */
export function versionUri(review: Review, path: string, version: Version, shownAs = path): vscode.Uri {
  const address: Address = { conversation: review.id, path, ...version };
  return vscode.Uri.from({ scheme: VERSION_SCHEME, path: review.uriOf(shownAs).path, query: JSON.stringify(address) });
}

export const readBlob = (ledger: Ledger, kind: 'checkpoint' | 'commit', blob: string) =>
  kind === 'commit' ? readCommitted(ledger, blob) : ledger.store.read(blob);

const readers = new Map<string, () => Promise<Uint8Array>>();

/** A blob's address without a query, which the image viewer would drop. It lasts as long as the window. */
export function blobUri({ path }: vscode.Uri, blob: string, read: () => Promise<Uint8Array>): vscode.Uri {
  readers.set(blob, read);
  return vscode.Uri.from({ scheme: VERSION_SCHEME, authority: blob, path });
}

export function addressOf(uri: vscode.Uri): Address | undefined {
  return uri.scheme === VERSION_SCHEME && !uri.authority && uri.query ? (JSON.parse(uri.query) as Address) : undefined;
}

/** A file system and not a text provider, so that images and other encodings open as they do from the disk. */
export class Versions implements vscode.FileSystemProvider, Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  /** What each open baseline was last read from. */
  private readonly served = new Map<string, string | undefined>();
  private revision = Date.now();
  private readonly lifetime: Lifetime;

  constructor(
    private readonly conversations: Conversations,
    private readonly reviews: Reviews,
  ) {
    this.lifetime = new Lifetime(
      this.changed,
      vscode.workspace.registerFileSystemProvider(VERSION_SCHEME, this, { isCaseSensitive: true, isReadonly: true }),
      reviews.onDidChange((id) => this.announce(id)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.served.delete(uri.toString())),
    );
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    if (!addressOf(uri) && !readers.has(uri.authority)) throw vscode.FileSystemError.FileNotFound(uri);
    return { type: vscode.FileType.File, size: 0, ctime: 0, mtime: this.revision };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const address = addressOf(uri);
    if (!address) return readers.get(uri.authority)?.() ?? Promise.reject(vscode.FileSystemError.FileNotFound(uri));
    if (address.kind === 'words') return Buffer.from(address.text);
    if (address.kind === 'baseline') return this.baseline(uri, address);
    await this.conversations.loaded;
    const { ledger } = await this.conversations.get(address.conversation).requireCheckout();
    return readBlob(ledger, address.kind, address.blob);
  }

  watch = () => new vscode.Disposable(() => undefined);
  readDirectory = () => [];
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;

  dispose(): void {
    this.lifetime.dispose();
  }

  private async baseline(uri: vscode.Uri, { conversation, path }: Address): Promise<Uint8Array> {
    const known = this.reviews.get(conversation);
    const review = known?.view ? known : await this.reviews.open(conversation);
    const { store } = review.checkout.ledger;
    const change = review.changeAt(path);
    this.served.set(uri.toString(), sourceOf(review, path));
    if (!change) return store.readPath(review.view!.baseline, path);
    return isRegular(change.before) ? store.read(change.before.blob) : new Uint8Array();
  }

  private announce(id: string): void {
    const review = this.reviews.get(id);
    if (!review) return;
    const stale = [...this.served].flatMap(([key, source]) => {
      const uri = vscode.Uri.parse(key);
      const { conversation, path } = addressOf(uri)!;
      return conversation === id && source !== sourceOf(review, path)
        ? { type: vscode.FileChangeType.Changed, uri }
        : [];
    });
    if (!stale.length) return;
    this.revision++;
    this.changed.fire(stale);
  }
}

function sourceOf(review: Review, path: string): string | undefined {
  const change = review.changeAt(path);
  return change ? change.before?.blob : review.view?.baseline;
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
