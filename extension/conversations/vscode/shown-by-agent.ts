import * as vscode from 'vscode';
import { uriOf } from '../../backends/vscode/files';
import { partsBelow } from '../../common/files';
import type { Disposable } from '../../common/lifetime';
import { inBackground } from '../../common/log';
import type { ToolRow } from '../../protocol/rows';
import type { Conversation } from '../conversation';
import type { Conversations } from '../conversations';
import { attention } from './target';

const LOOPBACK = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/i;

/** Opens what the agent of the conversation in view asks to show. It never takes the focus. */
export function followAgentShows(conversations: Conversations): Disposable {
  let following: ({ id: string } & Disposable) | undefined;
  const subscription = attention.onDidChange(() => {
    const { current: id } = attention;
    if (!id || id === following?.id || !conversations.summary(id)) return;
    following?.dispose();
    const conversation = conversations.get(id);
    const rows = conversation.onDidChangeRows((change) => {
      const row = change.kind === 'put' && change.row.kind === 'tool' ? change.row : undefined;
      if (row?.shows && row.state === 'done' && attention.isShown(id))
        inBackground('Showing', show(conversation, row.shows));
    });
    following = { id, dispose: () => rows.dispose() };
  });
  return { dispose: () => [subscription, following].forEach((held) => held?.dispose()) };
}

async function show(
  { backend, summary }: Conversation,
  { path, line = 1, url }: NonNullable<ToolRow['shows']>,
): Promise<void> {
  if (path) {
    const paths = (await backend.shell()).path;
    const file = paths.resolve(summary.directory, path);
    // A sandboxed agent must not have the host's own files opened.
    if (!partsBelow(summary.directory, file)) return;
    const selection = new vscode.Range(Math.max(0, line - 1), 0, Math.max(0, line - 1), 0);
    await vscode.commands.executeCommand('vscode.open', uriOf(backend, file), { selection, preserveFocus: true });
  } else if (url && LOOPBACK.test(url) && backend.kind === 'managed') {
    // In Codespaces and over Remote SSH this forwards the port.
    const reachable = await vscode.env.asExternalUri(vscode.Uri.parse(url));
    await vscode.commands.executeCommand('simpleBrowser.api.open', reachable, {
      preserveFocus: true,
      viewColumn: vscode.ViewColumn.Beside,
    });
  }
}
