import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { isRegular, type Entry } from '../../../checkouts/store/diff';
import type { Conflict, Store } from '../../../checkouts/store/store';
import { someOf } from '../../../checkouts/verdicts';
import { withoutLinks } from '../../../common/vscode/commands';
import type { Conversation } from '../../conversation';
import { realUri } from './reviews';
import { blobUri } from './versions';

const MOST_LISTED = 10;

export function listOf(conflicts: Conflict[]): string {
  const rest = conflicts.length > MOST_LISTED ? [l10n.t('and {0} more', conflicts.length - MOST_LISTED)] : [];
  return [...conflicts.slice(0, MOST_LISTED).map(({ path }) => path), ...rest].join('\n');
}

/** The files already hold conflict markers. The merge editor takes them out when it saves. */
export async function openConflicts(
  conversation: Conversation,
  store: Store,
  root: string,
  conflicts: Conflict[],
): Promise<void> {
  const others: Conflict[] = [];
  for (const [position, conflict] of conflicts.entries()) {
    const read = async (entry?: Entry) => (entry ? store.read(entry.blob) : Buffer.alloc(0));
    const sides = [conflict.base, conflict.ours, conflict.theirs];
    const inFiles = position < MOST_LISTED && isRegular(conflict.ours) && isRegular(conflict.theirs);
    if (!inFiles || (await Promise.all(sides.map(read))).some((content) => content.includes(0))) {
      others.push(conflict);
      continue;
    }
    const output = realUri(conversation, store.shell, root, conflict.path);
    const [base, ours, theirs] = sides.map((entry) => blobUri(output, entry?.blob ?? 'empty', () => read(entry)));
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
