import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { command } from '../../common/vscode/commands';
import type { Summary } from '../../protocol/conversation';
import { stageOf } from '../../protocol/stages';
import type { Conversations } from '../conversations';
import { attention } from './target';

/** The status bar item, the badge on the view, and the way to the next conversation that needs the user. */
export function showStatus(conversations: Conversations, view: vscode.TreeView<unknown>): Disposable {
  const item = vscode.window.createStatusBarItem('agentCanvas.status', vscode.StatusBarAlignment.Left);
  item.name = 'Agent Canvas';
  const working = new Set<string>();
  const needy = new Set<string>();
  /** Finished out of sight, and not opened since. */
  const unseen = new Set<string>();

  function sort(id: string, current?: Summary, previous?: Summary): void {
    const stage = current && stageOf(current);
    working[stage === 'working' ? 'add' : 'delete'](id);
    needy[stage === 'needsYou' ? 'add' : 'delete'](id);
    if (current?.status !== 'idle' || current.archived) unseen.delete(id);
    else if (previous?.status === 'working' && !attention.overview && !attention.isShown(id)) unseen.add(id);
  }

  function draw(): void {
    for (const id of unseen) if (attention.overview || attention.isShown(id)) unseen.delete(id);
    const text = [
      working.size && l10n.t('{0} working', working.size),
      needy.size && (needy.size === 1 ? l10n.t('1 needs you') : l10n.t('{0} need you', needy.size)),
      unseen.size && l10n.t('{0} finished', unseen.size),
    ]
      .filter(Boolean)
      .join(' · ');
    const calls = needy.size + unseen.size;
    const label = `$(${needy.size ? 'bell-dot' : working.size ? 'loading~spin' : 'check'}) ${text}`;
    if (label === item.text) return;
    item.text = label;
    item.command = calls ? 'agentCanvas.nextWaiting' : 'agentCanvas.openCanvas';
    item.tooltip = calls ? l10n.t('Go to the next conversation that needs you') : l10n.t('Open the Canvas');
    item.backgroundColor = needy.size ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item[text ? 'show' : 'hide']();
    view.badge = calls ? { value: calls, tooltip: text } : undefined;
  }

  void conversations.loaded.then(() => {
    for (const summary of conversations.summaries()) sort(summary.id, summary);
    draw();
  });
  return new Lifetime(
    item,
    attention.onDidChange(draw),
    conversations.onDidChange(({ id, current, previous }) => {
      sort(id, current, previous);
      draw();
    }),
    command('nextWaiting', () => {
      const isWaiting = (id: string) => Number(conversations.get(id).summary.status === 'waiting');
      const round = [...[...needy].sort((a, b) => isWaiting(b) - isWaiting(a)), ...unseen];
      const { current = '' } = attention;
      const next = round[attention.isShown(current) ? (round.indexOf(current) + 1) % round.length : 0];
      if (next) return vscode.commands.executeCommand('agentCanvas.open', next);
      return vscode.window.setStatusBarMessage(l10n.t('No conversation needs you.'), 3000);
    }),
  );
}
