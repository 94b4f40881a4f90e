import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { inBackground } from '../../../common/log';
import type { Shell } from '../../../common/shell';
import type { Conversation } from '../../conversation';
import type { Conversations } from '../../conversations';
import { conversationCommand } from '../target';
import { Comments } from './comments';
import { StatusButton } from './notices';
import { Problems } from './problems';
import { remarksFile } from './remarks';
import type { Reviews } from './reviews';

const SETTLE_MS = 200;

/** Comments and new problems, each with a button in the status bar that sends them back. */
export function offerFeedback(conversations: Conversations, reviews: Reviews, shell: Shell): Disposable {
  const comments = new Comments(conversations, reviews, remarksFile(shell));
  const problems = new Problems(conversations);
  const sendComments = new StatusButton('sendComments', l10n.t('Send Comments'));
  const sendProblems = new StatusButton('sendProblems', l10n.t('Send New Problems'));

  const update = () => {
    // Comments outlast a conversation that was deleted while this window was closed.
    const latest = comments.waiting().findLast((id) => conversations.summary(id));
    const count = comments.waiting().filter((id) => id === latest).length;
    const label = count === 1 ? l10n.t('Send 1 Comment') : l10n.t('Send {0} Comments', count);
    sendComments.offer(latest, `$(comment-discussion) ${label}`, l10n.t('Send them to the agent as one message'));

    const review = reviews
      .all()
      .find(({ conversation, changes }) => conversation.summary.status === 'idle' && changes.length);
    const found = review ? problems.introduced(review).length : 0;
    const text = found === 1 ? l10n.t('Send 1 New Problem') : l10n.t('Send {0} New Problems', found);
    const tooltip = l10n.t('Ask the agent of “{0}” for a fix', review?.conversation.summary.title ?? '');
    sendProblems.offer(found ? review?.id : undefined, `$(warning) ${text}`, tooltip);
  };
  let timer: NodeJS.Timeout | undefined;
  const soon = () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      update();
    }, SETTLE_MS);
  };
  inBackground('Offering comments', conversations.loaded.then(update));

  const sending = new Set<string>();
  /** A second click, while the server is starting, sends nothing twice. */
  const sender = (name: string, send: (conversation: Conversation) => Promise<void>) =>
    conversationCommand(conversations, name, async (conversation) => {
      const key = name + conversation.id;
      if (sending.has(key)) return;
      sending.add(key);
      const options = { location: vscode.ProgressLocation.Window, title: l10n.t('Sending') };
      await vscode.window.withProgress(options, () => send(conversation).finally(() => sending.delete(key)));
    });

  return new Lifetime(
    comments,
    problems,
    sendComments,
    sendProblems,
    { dispose: () => clearTimeout(timer) },
    comments.onDidChange(update),
    reviews.onDidChange(soon),
    vscode.languages.onDidChangeDiagnostics(soon),
    conversations.onDidChange(({ current, previous }) => current?.status !== previous?.status && soon()),
    sender('sendComments', (conversation) => comments.send(conversation)),
    sender('sendProblems', async ({ id }) => problems.send(await reviews.open(id))),
  );
}
