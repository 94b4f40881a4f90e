import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Backends } from '../../../backends/backends';
import { pickFolder } from '../../../backends/vscode/folder-picker';
import { ask, choose, confirm } from '../../../backends/vscode/prompts';
import type { Checkout } from '../../../checkouts/checkout';
import type { Landing, LandOptions } from '../../../checkouts/landing';
import { openPullRequest } from '../../../checkouts/repository/pull-request';
import { CanvasError } from '../../../common/errors';
import { withProgress } from '../../../common/vscode/commands';
import { isActive } from '../../../protocol/stages';
import type { Conversation } from '../../conversation';
import { askAgentToResolve, listOf, openConflicts } from './conflicts';
import { busy, tell } from './notices';

export type LandForm = 'changes' | 'commit' | 'pullRequest' | 'here';

export async function land(conversation: Conversation, backends: Backends, given?: LandForm): Promise<void> {
  const checkout = await conversation.requireCheckout();
  const { title } = conversation.summary;
  const form =
    given ??
    (await choose(l10n.t('Land “{0}”', title), l10n.t('How should the work arrive?'), formsOf(conversation, checkout)))
      .form;
  if (isActive(conversation.summary.status)) {
    await confirm(
      l10n.t('The agent has not finished.'),
      l10n.t('What it has done so far would land.'),
      l10n.t('Land Anyway'),
    );
  }
  if (form === 'pullRequest') return publish(checkout, await askMessage(conversation));
  if (form === 'changes' && checkout.place === 'folder') return checkout.keep({});

  const message = form === 'commit' ? await askMessage(conversation) : undefined;
  const shell = form === 'here' ? await backends.managed.shell() : checkout.shell;
  const folder =
    form === 'here'
      ? await pickFolder(backends.managed, vscode.workspace.workspaceFolders?.[0]?.uri.fsPath)
      : checkout.folder;
  if (folder === undefined) return;
  const attempt = (options: LandOptions) =>
    busy(l10n.t('Landing'), () =>
      form === 'here' ? checkout.landIn(shell, folder, options) : checkout.landWith({ ...options, message }),
    );
  const hadWork = checkout.place === 'folder' || (await checkout.unlanded()).length > 0;
  const landing = await attempt({});
  if (landing.conflicts.length)
    return resolve(conversation, landing, form !== 'here', () => attempt({ markConflicts: true }));
  const name = shell.path.basename(folder);
  if (landing.commit) return tell(l10n.t('Landed in {0} as commit {1}.', name, landing.commit.slice(0, 7)));
  if (!hadWork || message) return tell(l10n.t('There was nothing new to land.'));
  const landed = l10n.t('Landed in {0} as uncommitted changes.', name);
  tell(landed, { label: l10n.t('Undo'), command: 'agentCanvas.undoLand', args: [conversation.id] });
}

function formsOf({ backend }: Conversation, { place, shell, folder, branch, ledger }: Checkout) {
  const where = shell.local ? folder : l10n.t('{0} on {1}', folder, backend.name);
  const inGit = ledger.record.repository !== undefined;
  const forms: [offered: boolean, form: LandForm, label: string, detail: string][] = [
    [place !== 'folder', 'changes', `$(diff) ${l10n.t('As Uncommitted Changes')}`, l10n.t('Merge into {0}', where)],
    [place === 'folder', 'changes', `$(check-all) ${l10n.t('Keep All')}`, l10n.t('The work is already in {0}', where)],
    [
      inGit,
      'commit',
      `$(git-commit) ${l10n.t('As a Commit')}`,
      l10n.t('On the current branch, without your own uncommitted work'),
    ],
    [
      inGit && place !== 'folder',
      'pullRequest',
      `$(git-pull-request) ${l10n.t('As a Pull Request')}`,
      l10n.t('Commit and push {0}', branch ?? ''),
    ],
    [
      !shell.local,
      'here',
      `$(cloud-download) ${l10n.t('Into a Folder on This Machine')}`,
      l10n.t('As uncommitted changes in your copy of the repository'),
    ],
  ];
  return forms.filter(([offered]) => offered).map(([, form, label, detail]) => ({ form, label, detail }));
}

export function askMessage({ summary }: Conversation): Promise<string> {
  return ask({ title: l10n.t('Commit Message'), value: summary.title }, (text) => {
    if (!text.trim()) throw new CanvasError('no-message', l10n.t('A commit needs a message.'));
    return text.trim();
  });
}

async function resolve(
  conversation: Conversation,
  { conflicts }: Landing,
  agentCan: boolean,
  goAhead: () => PromiseLike<Landing>,
) {
  const [myself, agent] = [l10n.t('Resolve in Merge Editor'), l10n.t('Ask the Agent')];
  const detail = `${listOf(conflicts)}\n\n${l10n.t('Nothing has been changed.')}`;
  const question = l10n.t('The work conflicts with changes in your folder.');
  const picked = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail },
    myself,
    ...(agentCan ? [agent] : []),
  );
  if (picked === myself) {
    const landing = await goAhead();
    await openConflicts(conversation, landing.store, landing.root, landing.conflicts);
  } else if (picked === agent) {
    const checkout = await conversation.requireCheckout();
    await askAgentToResolve(conversation, await busy(l10n.t('Updating'), () => checkout.update('folder')));
  }
}

async function publish(checkout: Checkout, message: string): Promise<void> {
  const { shell, ledger } = checkout;
  const [{ branch }, request] = await withProgress(l10n.t('Pushing {0}', checkout.branch ?? ''), async (work) => {
    const pushed = await checkout.publish(message, work);
    return [pushed, await openPullRequest(shell, ledger.record.source, pushed, message)] as const;
  });
  if (!request)
    return tell(l10n.t('Pushed {0}. The remote has no web address at which to open a pull request.', branch));
  const [text, label] = request.opened
    ? [l10n.t('The pull request is open: {0}', request.url), l10n.t('View')]
    : [l10n.t('Pushed {0}.', branch), l10n.t('Open Pull Request')];
  // A string reaches the browser as it is, where a Uri would be encoded again.
  tell(text, { label, command: 'vscode.open', args: [request.url] });
}
