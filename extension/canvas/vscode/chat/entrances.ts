import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { CanvasError } from '../../../common/errors';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { command, showError } from '../../../common/vscode/commands';
import type { Conversations } from '../../../conversations/conversations';
import { attention } from '../../../conversations/vscode/target';
import type { Unsent } from '../../../protocol/chat';
import type { Task } from '../../../protocol/conversation';
import { taskInLink } from '../../chat/link';
import type { Chats } from './chats';
import { isSerious, problemsAt, selection } from './context';

/** The ways into a composer from outside it. They fill it in, and never send. */
export function registerEntrances(chats: Chats, conversations: Conversations): Disposable {
  function prefill(task: Partial<Task> = {}): Promise<void> {
    const { prompt: text, attachments, agent, model, folder, where, base, approvals, backend, plan, plugins } = task;
    const named = {
      agent: typeof agent === 'string' ? agent : undefined,
      model,
      folder,
      where,
      base,
      approvals,
      backend,
      plan,
      plugins,
    };
    const choices = Object.fromEntries(Object.entries(named).filter(([, value]) => value !== undefined));
    return chats.open(undefined, { add: { text, attachments, choices }, focus: 'composer' });
  }

  /** Into the conversation in view if it works on that file's folder, and else into a new one there. */
  function addAbout(uri: vscode.Uri | undefined, add: Partial<Unsent>): Promise<void> {
    const folder = uri && vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
    const { current } = attention;
    if (current && attention.isShown(current) && (!folder || conversations.get(current).summary.folder === folder))
      return chats.open(current, { add, focus: 'composer' });
    return prefill({ prompt: add.text, attachments: add.attachments, ...(folder && { folder, backend: 'local' }) });
  }

  async function followLink({ path, query }: vscode.Uri): Promise<void> {
    const { plugins, ...task } = taskInLink(path, query);
    await prefill({ ...task, plugins: plugins && (await trusts(plugins)) ? plugins : undefined });
  }

  return new Lifetime(
    command('newConversation', (task?: Partial<Task>) => prefill(task ?? undefined)),
    command('askAboutSelection', () =>
      addAbout(vscode.window.activeTextEditor?.document.uri, { attachments: [selection()] }),
    ),
    command('fixWithAgent', (_uri?: unknown, range?: unknown) => {
      const editor = vscode.window.activeTextEditor;
      if (!editor) throw new CanvasError('no-editor', l10n.t('Open the file that has the problem first.'));
      const attachments = problemsAt(editor.document, range instanceof vscode.Range ? range : editor.selection);
      return addAbout(editor.document.uri, { text: l10n.t('Fix the attached problems.'), attachments });
    }),
    vscode.languages.registerCodeActionsProvider(
      { scheme: 'file' },
      { provideCodeActions: offerFix },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.window.registerUriHandler({ handleUri: (uri) => followLink(uri).catch(showError) }),
  );
}

function offerFix({ uri }: vscode.TextDocument, range: vscode.Range, { diagnostics }: vscode.CodeActionContext) {
  if (!diagnostics.some(isSerious)) return [];
  const action = new vscode.CodeAction(l10n.t('Fix with agent'), vscode.CodeActionKind.QuickFix);
  action.command = { title: action.title, command: 'agentCanvas.fixWithAgent', arguments: [uri, range] };
  return [action];
}

async function trusts(plugins: string[]): Promise<boolean> {
  const question = l10n.t('This link adds plugins to the task. Plugins can run commands without asking.');
  return Boolean(
    await vscode.window.showWarningMessage(
      question,
      { modal: true, detail: plugins.join('\n') },
      l10n.t('Trust these plugins'),
    ),
  );
}
