import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { confirm } from '../../backends/vscode/prompts';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { withoutLinks, withProgress } from '../../common/vscode/commands';
import type { Marks } from '../../protocol/conversation';
import type { Conversation } from '../conversation';
import type { Conversations } from '../conversations';
import { conversationCommand, idOf, type Target } from './target';

/** Commands that act on one conversation, or on all that are selected in the tree. */
export function registerOrganising(conversations: Conversations): Disposable {
  const onSelection = (name: string, run: (selected: Conversation[]) => unknown) =>
    conversationCommand(conversations, name, (first, selection?: Target[]) => {
      const ids = Array.isArray(selection) ? selection.flatMap((target) => idOf(target) ?? []) : [];
      return run(ids.length > 0 ? ids.map((id) => conversations.get(id)) : [first]);
    });
  const marking = (name: string, title: () => string, marks: Partial<Marks>) =>
    onSelection(name, (selected) => each(title(), selected, (conversation) => conversation.mark(marks)));

  return new Lifetime(
    marking('pin', () => l10n.t('Pinning'), { pinned: true }),
    marking('unpin', () => l10n.t('Unpinning'), { pinned: false }),
    marking('archive', () => l10n.t('Archiving'), { archived: true }),
    marking('unarchive', () => l10n.t('Restoring'), { archived: false }),
    onSelection('stop', (selected) => Promise.all(selected.map((conversation) => conversation.stop()))),
    onSelection('tag', tag),
    onSelection('delete', (selected) => remove(conversations, selected)),
  );
}

function each(
  title: string,
  selected: Conversation[],
  act: (conversation: Conversation) => Promise<unknown>,
): Promise<unknown> {
  if (selected.length === 1) {
    return Promise.resolve(
      vscode.window.withProgress({ location: { viewId: 'agentCanvas.conversations' } }, () => act(selected[0]!)),
    );
  }
  return withProgress(title, async ({ signal, report }) => {
    for (const [index, conversation] of selected.entries()) {
      signal.throwIfAborted();
      report(l10n.t('{0} of {1}', index + 1, selected.length));
      await act(conversation);
    }
  });
}

/** Only the tags that all of them have are edited. Each keeps its others. */
async function tag(selected: Conversation[]): Promise<void> {
  const common = selected[0]!.summary.labels.filter((label) =>
    selected.every(({ summary }) => summary.labels.includes(label)),
  );
  const typed = await vscode.window.showInputBox({
    prompt: l10n.t('Tags, separated by commas'),
    value: common.join(', '),
  });
  if (typed === undefined) return;
  const wanted = typed
    .split(',')
    .map((label) => label.trim().replace(/^#/, '').normalize().toLowerCase())
    .filter(Boolean);
  await each(l10n.t('Tagging'), selected, (conversation) => {
    const own = conversation.summary.labels.filter((label) => !common.includes(label));
    return conversation.mark({ labels: [...new Set([...own, ...wanted])] });
  });
}

async function remove(conversations: Conversations, selected: Conversation[]): Promise<void> {
  const question =
    selected.length === 1
      ? l10n.t('Delete “{0}”?', selected[0]!.summary.title)
      : l10n.t('Delete {0} conversations?', selected.length);
  const detail = l10n.t(
    'The transcript and its checkpoints go. Files in your folder stay, and work that has not landed is kept on a branch.',
  );
  await confirm(question, detail, l10n.t('Delete'));
  const branches: string[] = [];
  try {
    await each(l10n.t('Deleting'), selected, async ({ id }) => {
      const { keptOn } = await conversations.delete(id);
      if (keptOn) branches.push(keptOn);
    });
  } finally {
    const kept = l10n.t('Work that had not landed is on {0}.', branches.join(', '));
    if (branches.length > 0) void vscode.window.showInformationMessage(withoutLinks(kept));
  }
}
