import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { uriOf } from '../../../backends/vscode/files';
import { isRegular, type Entry } from '../../../checkouts/store/diff';
import type { Conflict, Store } from '../../../checkouts/store/store';
import { someOf } from '../../../checkouts/verdicts';
import { withoutLinks } from '../../../common/vscode/commands';
import type { Conversation } from '../../conversation';
import { heldUri } from './versions';

const MOST_LISTED = 10;

export function listOf(conflicts: Conflict[]): string {
  const rest = conflicts.length > MOST_LISTED ? [l10n.t('and {0} more', conflicts.length - MOST_LISTED)] : [];
  return [...conflicts.slice(0, MOST_LISTED).map(({ path }) => path), ...rest].join('\n');
}

/** The files already hold conflict markers, so nothing is lost if a merge editor is closed unfinished. */
export async function openConflicts(
  { backend }: Conversation,
  store: Store,
  root: string,
  conflicts: Conflict[],
): Promise<void> {
  const { shell } = store;
  const others: Conflict[] = [];
  for (const [position, conflict] of conflicts.entries()) {
    const read = async (entry?: Entry) => (entry ? store.read(entry.blob) : Buffer.alloc(0));
    const inText = position < MOST_LISTED && isRegular(conflict.ours) && isRegular(conflict.theirs);
    const sides = inText
      ? await Promise.all([read(conflict.base), read(conflict.ours), read(conflict.theirs)])
      : undefined;
    if (!sides || sides.some((content) => content.includes(0))) {
      others.push(conflict);
      continue;
    }
    const file = shell.path.join(root, conflict.path);
    const output = shell.local ? vscode.Uri.file(file) : uriOf(backend, file);
    const [base, ours, theirs] = sides.map((content) => heldUri(output, content));
    // The merge editor has no public command. This is the one that the editor's own git extension calls.
    await vscode.commands.executeCommand('_open.mergeEditor', {
      base,
      input1: { uri: theirs, title: l10n.t('Agent') },
      input2: { uri: ours, title: l10n.t('Your Folder') },
      output,
    });
    await vscode.commands.executeCommand('workbench.action.keepEditor');
  }
  if (!others.length) return;
  const message = l10n.t(
    "Check these by hand: {0}. Text has conflict markers, a file that one side deleted was kept, and the agent's version of a binary file ends in ~agent.",
    others.map(({ path }) => path).join(', '),
  );
  void vscode.window.showWarningMessage(withoutLinks(message));
}

export async function askAgentToResolve(conversation: Conversation, conflicts: Conflict[]): Promise<void> {
  if (!conflicts.length) return;
  const text =
    `My latest changes were merged into your working directory, and they conflict with yours in ${someOf(conflicts.map(({ path }) => path))}. ` +
    'Resolve the conflicts so that both intentions survive, and remove the markers. My side is marked "folder" and yours "agent". ' +
    'Your version of a binary file is beside mine, with a name that ends in ~agent.';
  await conversation.send({ text });
  await vscode.commands.executeCommand('agentCanvas.open', conversation.id);
}
