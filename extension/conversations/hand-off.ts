import * as l10n from '@vscode/l10n';
import defaults from '../../config/defaults.json';
import type { Work } from '../common/work';
import type { AgentChoice, Attachment } from '../protocol/conversation';
import type { Conversation } from './conversation';
import type { Conversations } from './conversations';
import { toMarkdown } from './rows/markdown';
import { inherited } from './summary';

const PROMPTS = {
  continue: 'Take over this task from another agent and finish it.',
  review: "Review another agent's work on this task. Report bugs, gaps and risks, the worst first. Change no file.",
};

/** The start holds the task and the end holds the state of the work, so the middle is what goes. */
function excerpt(name: string, preface: string, text: string): Attachment[] {
  const limit = defaults.limits.handOffCharacters;
  const kept = text.length <= limit ? text : `${text.slice(0, limit / 4)}\n\n[…]\n\n${text.slice((-3 * limit) / 4)}`;
  return text.trim() ? [{ name, text: `${preface}\n\n${kept.toWellFormed()}` }] : [];
}

const history = (markdown: string) =>
  excerpt('transcript.md', 'The conversation so far. All of it has already happened: do not do it again.', markdown);

/** Another agent goes on, or reviews, in the same checkout, knowing the task, what was said, and the diff. */
export async function handOff(
  conversations: Conversations,
  from: Conversation,
  { agent, purpose }: { agent: AgentChoice; purpose: keyof typeof PROMPTS },
  work?: Work,
): Promise<Conversation> {
  await from.stop();
  const { title, approvals, spendingCap, directory, backend } = from.summary;
  const [markdown, patch] = await Promise.all([
    from.markdown({ details: false }),
    from.checkout().then((found) => found?.patch()),
  ]);
  const attachments = [
    ...history(markdown),
    ...excerpt('changes.diff', 'These changes are already on disk.', patch ?? ''),
  ];
  const task = { prompt: PROMPTS[purpose], attachments, agent, approvals, spendingCap, backend, folder: directory };
  const options = { title: purpose === 'review' ? l10n.t('Review: {0}', title) : title, from: { conversation: from } };
  return conversations.start(task, options, work);
}

/** A new conversation with a worktree of its own, whose files and memory are those from just before a turn. */
export async function branch(
  conversations: Conversations,
  from: Conversation,
  { turn, prompt }: { turn: number; prompt: string },
  work?: Work,
): Promise<Conversation> {
  const earlier = await from.session.read(async (reader) => reader.before((await reader.existingTurn(turn)).position));
  const attachments = history(toMarkdown(earlier, { details: false }));
  return conversations.start({ ...apartFrom(from), prompt, attachments }, { from: { conversation: from, turn } }, work);
}

/** A new conversation with a copy of the files as they are, which knows only its prompt. */
export function startChild(conversations: Conversations, from: Conversation, prompt: string) {
  return conversations.start({ ...apartFrom(from), prompt }, { from: { conversation: from, turn: 'now' } });
}

const apartFrom = ({ summary }: Conversation) =>
  ({ ...inherited(summary), where: summary.place === 'container' ? 'container' : 'worktree' }) as const;
