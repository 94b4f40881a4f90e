import * as vscode from 'vscode';
import { hasCode, messageOf } from '../../common/errors';
import { Lifetime, type Disposable } from '../../common/lifetime';
import type { Shell } from '../../common/shell';
import type { Backend } from '../backend';
import type { Backends } from '../backends';
import { RemoteFiles, type Entry } from '../remote/files';

const SCHEME = 'agent-canvas-fs';

/** What the editor opens for a path on a backend's machine. */
export function uriOf(backend: Backend, path: string): vscode.Uri {
  return backend.kind === 'managed'
    ? vscode.Uri.file(path)
    : vscode.Uri.from({ scheme: SCHEME, authority: backend.id, path });
}

const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();

/** Tells the editor to look at a backend's open files again. */
export function recheckFiles(backend: Backend): void {
  const open = vscode.workspace.textDocuments.filter(
    ({ uri }) => uri.scheme === SCHEME && uri.authority === backend.id,
  );
  if (open.length > 0) changed.fire(open.map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
}

export function registerFileSystem(backends: Backends): Disposable {
  const files = new BackendFiles(backends);
  return new Lifetime(files, vscode.workspace.registerFileSystemProvider(SCHEME, files, { isCaseSensitive: true }));
}

const KINDS = { file: vscode.FileType.File, folder: vscode.FileType.Directory, other: vscode.FileType.Unknown };
const typeOf = ({ kind, isLink }: Entry) => KINDS[kind] | (isLink ? vscode.FileType.SymbolicLink : 0);

class BackendFiles implements vscode.FileSystemProvider, Disposable {
  readonly onDidChangeFile = changed.event;
  private readonly watching = new Map<string, Disposable | undefined>();
  private readonly subscription: Disposable;

  constructor(private readonly backends: Backends) {
    this.subscription = backends.onDidChange((backend) => this.followAgents(backend));
  }

  dispose(): void {
    this.subscription.dispose();
    for (const watcher of this.watching.values()) watcher?.dispose();
  }

  /** The server cannot watch files. `followAgents` covers the changes that matter. */
  watch(): vscode.Disposable {
    return new vscode.Disposable(() => undefined);
  }

  stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    return this.on(uri, async (files) => {
      const stat = await files.stat(uri.path);
      return { type: typeOf(stat), size: stat.size, mtime: stat.modifiedMs, ctime: stat.modifiedMs };
    });
  }

  readDirectory(uri: vscode.Uri): Promise<[string, vscode.FileType][]> {
    return this.on(uri, async (files) => (await files.list(uri.path)).map((entry) => [entry.name, typeOf(entry)]));
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const content = await this.on(uri, (_, shell) => shell.readFile(uri.path));
    if (!content) throw vscode.FileSystemError.FileNotFound(uri);
    return content;
  }

  async writeFile(
    uri: vscode.Uri,
    content: Uint8Array,
    options: { create: boolean; overwrite: boolean },
  ): Promise<void> {
    if (!options.create) await this.stat(uri);
    if (!options.overwrite && (await this.exists(uri))) throw vscode.FileSystemError.FileExists(uri);
    await this.on(uri, (_, shell) => shell.writeFile(uri.path, content));
    changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
  }

  async createDirectory(uri: vscode.Uri): Promise<void> {
    await this.on(uri, (files) => files.makeFolder(uri.path));
    changed.fire([{ type: vscode.FileChangeType.Created, uri }]);
  }

  async delete(uri: vscode.Uri, { recursive }: { recursive: boolean }): Promise<void> {
    await this.on(uri, (files, shell) => (recursive ? shell.remove(uri.path) : files.removeEmpty(uri.path)));
    changed.fire([{ type: vscode.FileChangeType.Deleted, uri }]);
  }

  async rename(from: vscode.Uri, to: vscode.Uri, { overwrite }: { overwrite: boolean }): Promise<void> {
    if (from.authority !== to.authority) {
      await vscode.workspace.fs.copy(from, to, { overwrite });
      return this.delete(from, { recursive: true });
    }
    await this.on(from, (files) => files.rename(from.path, to.path, overwrite));
    changed.fire([
      { type: vscode.FileChangeType.Deleted, uri: from },
      { type: vscode.FileChangeType.Created, uri: to },
    ]);
  }

  private exists(uri: vscode.Uri): Promise<boolean> {
    return this.stat(uri).then(
      () => true,
      (error: unknown) => (hasCode(error, 'FileNotFound') ? false : Promise.reject(error)),
    );
  }

  /** When an agent has done something, the editor is told to look at that backend's open files again. */
  private followAgents(backend: Backend): void {
    this.watching.get(backend.id)?.dispose();
    this.watching.set(
      backend.id,
      backend.server?.onDidChangeConversations(() => recheckFiles(backend)),
    );
  }

  private async on<T>(uri: vscode.Uri, act: (files: RemoteFiles, shell: Shell) => Promise<T>): Promise<T> {
    try {
      await this.backends.loaded;
      const shell = await this.backends.get(uri.authority).shell();
      return await act(new RemoteFiles(shell), shell);
    } catch (error) {
      if (hasCode(error, 'missing')) throw vscode.FileSystemError.FileNotFound(uri);
      if (hasCode(error, 'exists')) throw vscode.FileSystemError.FileExists(uri);
      if (hasCode(error, 'forbidden')) throw vscode.FileSystemError.NoPermissions(uri);
      if (hasCode(error, 'remote-command')) throw new vscode.FileSystemError(messageOf(error));
      throw vscode.FileSystemError.Unavailable(messageOf(error));
    }
  }
}
