import { setTimeout as sleep } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import * as vscode from 'vscode';
import type { Disposable } from '../../common/lifetime';
import { inBackground } from '../../common/log';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import { showError, withoutLinks } from '../../common/vscode/commands';
import { setting } from '../../common/vscode/settings';
import type { Summary } from '../../protocol/conversation';
import { isActive } from '../../protocol/stages';
import type { Conversations } from '../conversations';
import { attention } from './target';

/** The window that the user is in gets to claim first, and before it one that already shows the conversation. */
const HEAD_START_MS = 300;
const CLAIMS_KEPT = 200;
/** A notification cuts a longer text short until it is expanded. */
const LONGEST_COMMAND = 80;

/** What is worth telling about, named the same in every window. */
function occasionOf({ id, status, request, turnEndedAt }: Summary): string | undefined {
  if (status === 'waiting') return request && `${id} ${request.id}`;
  return status === 'working' ? undefined : `${id} ${status} ${turnEndedAt}`;
}

/** One notification across all windows when a conversation waits, fails or finishes out of sight. */
export function notifyOfChanges(conversations: Conversations, shell: Shell): Disposable {
  const claims = new StoredFile(shell, shell.path.join(shell.home, 'notified.json'), {
    version: 1,
    schema: v.array(v.string()),
  });

  async function claim(occasion: string): Promise<boolean> {
    let isFirst = false;
    await claims.update((told = []) => {
      isFirst = !told.includes(occasion);
      return isFirst ? [...told.slice(-CLAIMS_KEPT), occasion] : told;
    });
    return isFirst;
  }

  async function consider(id: string, occasion: string): Promise<void> {
    const conversation = conversations.get(id);
    const inSight = () => vscode.window.state.focused && (attention.overview || attention.isShown(id));
    if (!inSight()) await sleep(HEAD_START_MS * (vscode.window.state.focused ? 1 : 2));
    if (occasionOf(conversation.summary) !== occasion || !(await claim(occasion)) || inSight()) return;
    // Its changes are counted once it has settled.
    await conversation.settled();
    const { summary, detail } = conversation;
    if (occasionOf(summary) !== occasion) return;
    const wanted = setting<string>('notifications');
    if (wanted === 'none' || (wanted === 'needsYou' && summary.status === 'idle')) return;
    // The user stopped it, and knows.
    if (summary.status === 'idle' && (detail.canResume || summary.archived)) return;
    if (setting('sound')) attention.chime();

    const run = (name: string) => () => vscode.commands.executeCommand(`agentCanvas.${name}`, id);
    const open = { title: l10n.t('Open'), act: run('open') };
    const { title, request, activity = '', changes } = summary;
    if (summary.status === 'failed')
      return tell('showErrorMessage', l10n.t('“{0}” failed: {1}', title, activity), open);
    if (!request) {
      const review = changes?.files ? [{ title: l10n.t('Review'), act: run('review') }] : [];
      return tell('showInformationMessage', l10n.t('“{0}” has finished.', title), ...review, open);
    }
    const [action, ...more] = detail.request?.actions ?? [];
    const isPlain =
      action?.kind === 'command' &&
      more.length === 0 &&
      action.detail.length <= LONGEST_COMMAND &&
      /^[ -~]+$/.test(action.detail);
    const deny = { title: l10n.t('Deny'), act: () => conversation.answer(request.id, { allow: false }) };
    if (!isPlain) return tell('showWarningMessage', l10n.t('“{0}” needs you: {1}', title, request.title), open);
    const allow = { title: l10n.t('Allow'), act: () => conversation.answer(request.id, { allow: true }) };
    // Open comes first, so that the key for a notification's primary action never approves.
    return tell('showWarningMessage', l10n.t('“{0}” asks to run: {1}', title, action.detail), open, allow, deny);
  }

  return conversations.onDidChange(({ id, current, previous }) => {
    const occasion = current && occasionOf(current);
    const wasActive = isActive(previous?.status);
    if (!occasion || !wasActive || occasion === occasionOf(previous)) return;
    inBackground('Notifying', consider(id, occasion));
  });
}

type Level = 'showInformationMessage' | 'showWarningMessage' | 'showErrorMessage';

async function tell(
  level: Level,
  text: string,
  ...actions: { title: string; act: () => PromiseLike<unknown> }[]
): Promise<void> {
  const picked = await vscode.window[level](withoutLinks(text), ...actions.map(({ title }) => title));
  await actions
    .find(({ title }) => title === picked)
    ?.act()
    .then(undefined, showError);
}
