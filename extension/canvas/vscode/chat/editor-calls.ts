import { stripVTControlCharacters } from 'node:util';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { uriOf } from '../../../backends/vscode/files';
import { newFolder, pickFolder } from '../../../backends/vscode/folder-picker';
import { REAL_FILES } from '../../../checkouts/vscode/editor';
import { CanvasError } from '../../../common/errors';
import type { EditorHost } from '../../../protocol/chat';
import type { Answering } from '../../chat/calls';
import { gitChanges } from '../../chat/context';
import type { PathFinder } from '../../chat/paths';
import { backendOf, pathFor, siteOf, type Site } from '../../chat/scope';
import type { Services } from '../../services';
import { textUri } from '../texts';
import { problems, selection } from './context';

const PLAN = '.agents_tmp/PLAN.md';
const MOST_FILES_LISTED = 50_000;

const uriIn = ({ backend, shell, directory }: Site, path: string) =>
  uriOf(backend, shell.path.resolve(directory, path));

const kindOf = (uri: vscode.Uri) =>
  vscode.workspace.fs.stat(uri).then(
    ({ type }) => type,
    () => undefined,
  );

/** A chat in a tab stays in view: what it opens goes beside it. */
const column = () =>
  vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview
    ? (vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn)?.viewColumn ?? vscode.ViewColumn.Beside)
    : vscode.ViewColumn.Active;

const open = (uri: vscode.Uri, options?: vscode.TextDocumentShowOptions) =>
  vscode.commands.executeCommand('vscode.open', uri, { viewColumn: column(), ...options });

export function editorCalls(services: Services, finder: PathFinder): Answering<EditorHost> {
  /** Agents often name a file without its folder. */
  async function locate(site: Site, path: string): Promise<vscode.Uri> {
    if ((await kindOf(uriIn(site, path))) !== undefined) return uriIn(site, path);
    const [only, another] = (await finder.find(site, path)).filter((found) => found.endsWith(`/${path}`));
    if (only && !another) return uriIn(site, only);
    const message = only
      ? l10n.t('Several files are named {0}.', path)
      : l10n.t('There is no {0} in {1}.', path, site.directory);
    throw new CanvasError('no-file', message);
  }

  async function openFile(id: string, path: string, line?: number): Promise<void> {
    const uri = await locate(await siteOf(services, id), path);
    if ((await kindOf(uri)) === vscode.FileType.Directory)
      return vscode.commands.executeCommand('revealInExplorer', uri);
    await open(uri, { selection: line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined });
  }

  return {
    run: async (command, id, argument) => {
      await vscode.commands.executeCommand(`agentCanvas.${command}`, id, argument);
    },
    openFile,
    openPlan: (id) => openFile(id, PLAN),
    openOutput: async (id, event) => {
      const text = stripVTControlCharacters(await services.conversations.get(id).wholeOutput(event));
      await open(textUri(l10n.t('Output'), text));
    },
    context: async (scope, kind) => {
      if (kind === 'changes') return gitChanges(await siteOf(services, scope));
      const { folder } = typeof scope === 'string' ? services.conversations.get(scope).summary : scope;
      return kind === 'selection' ? selection(folder) : problems(folder);
    },
    dropped: async (scope, uris) => {
      const site = await siteOf(services, scope);
      return uris.map((text) => {
        const { scheme, fsPath } = vscode.Uri.parse(text);
        if (![...REAL_FILES, 'vscode-remote'].includes(scheme))
          throw new CanvasError('not-a-file', l10n.t('Only files and folders can be dropped here.'));
        return pathFor(site, fsPath);
      });
    },
    pickFolder: (choices) => pickFolder(backendOf(services, choices), choices.folder),
    newFolder,
  };
}

/** The agent reads the plan from the disk, so the user's edits have to be there first. */
export async function savePlan(site: Site): Promise<void> {
  const uri = uriIn(site, PLAN).toString();
  const unsaved = vscode.workspace.textDocuments.find(
    (document) => document.isDirty && document.uri.toString() === uri,
  );
  if (unsaved && !(await unsaved.save()))
    throw new CanvasError('unsaved-plan', l10n.t('The plan could not be saved. Save it, then build.'));
}

export async function listFiles({ shell, directory }: Site): Promise<string[]> {
  if (!shell.local) return [];
  const root = vscode.Uri.file(directory);
  const found = await vscode.workspace.findFiles(
    new vscode.RelativePattern(root, '**'),
    '**/node_modules',
    MOST_FILES_LISTED,
  );
  return found.map(({ path }) => path.slice(root.path.length + 1));
}
