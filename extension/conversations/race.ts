import { randomUUID } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import * as l10n from '@vscode/l10n';
import defaults from '../../config/defaults.json';
import { CanvasError } from '../common/errors';
import { mask } from '../common/mask';
import type { Work } from '../common/work';
import type { Contestant, TestResult } from '../protocol/board';
import type { Task } from '../protocol/conversation';
import type { Conversation } from './conversation';
import type { Conversations } from './conversations';

const OUTPUT_TAIL = 4000;

/** Gives one prompt to several agents, each in a checkout of its own. Those that start go on if another does not. */
export async function startRace(conversations: Conversations, task: Task, contestants: Contestant[], work?: Work) {
  const most = defaults.limits.contestants;
  if (contestants.length > most) throw new CanvasError('too-large', l10n.t('A race has at most {0} agents.', most));
  const race = randomUUID();
  const where = task.where === 'container' ? task.where : 'worktree';
  const started = await Promise.allSettled(
    contestants.map((contestant) => conversations.start({ ...task, ...contestant, where }, { marks: { race } }, work)),
  );
  const failures = started.flatMap((result) => (result.status === 'rejected' ? [result.reason as Error] : []));
  if (failures.length === contestants.length) throw failures[0];
  return { race, failures };
}

/** Runs the user's command where the agent worked: inside its container, if it has one. */
export async function runTest(conversation: Conversation, command: string, signal?: AbortSignal): Promise<TestResult> {
  const { shell } = await conversation.backend.connect();
  const argv = shell.path.sep === '\\' ? ['powershell', '-NoProfile', '-Command', command] : ['sh', '-c', command];
  const began = performance.now();
  const { code, stdout, stderr } = await shell.run(argv, { cwd: conversation.summary.directory, signal });
  const output = mask(stripVTControlCharacters(stdout.toString() + stderr)).slice(-OUTPUT_TAIL);
  return { passed: code === 0, seconds: (performance.now() - began) / 1000, output };
}

/** Lands one, and archives its rivals, whose work can be restored. After a conflict they stay, to choose again from. */
export async function declareWinner(conversations: Conversations, winner: Conversation): Promise<string[]> {
  await winner.stop();
  const { conflicts = [] } = (await (await winner.checkout())?.land()) ?? {};
  if (conflicts.length > 0) return conflicts;
  for (const { id, race } of conversations.summaries()) {
    if (race && race === winner.summary.race && id !== winner.id) await conversations.get(id).mark({ archived: true });
  }
  return [];
}
