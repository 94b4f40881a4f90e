import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { CanvasError } from '../../../common/errors';
import type { Conversation } from '../../../conversations/conversation';
import { wholeFiles } from '../../chat/proposal';
import { textUri } from '../texts';

/** Opens one of the waiting request's edits in the editor's diff: the given action's, or else the first. */
export async function openProposedEdit(conversation: Conversation, action?: unknown) {
  const actions = conversation.detail.request?.actions ?? [];
  const edit = (typeof action === 'number' ? actions[action] : actions.find((candidate) => candidate.edit))?.edit;
  if (!edit) throw new CanvasError('no-edit', l10n.t('No edit is waiting for approval.'));
  const shell = await conversation.backend.shell();
  const current = await shell.readFile(shell.path.resolve(conversation.summary.directory, edit.path));
  const { before, after } = wholeFiles(edit, current?.toString());
  const name = shell.path.basename(edit.path);
  const sides = [textUri(name, before), textUri(name, after)];
  await vscode.commands.executeCommand('vscode.diff', ...sides, l10n.t('{0} (proposed edit)', name));
}
