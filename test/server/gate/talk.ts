import assert from 'node:assert/strict';
import type { Conversation } from '../../../extension/conversations/conversation';
import type { Task } from '../../../extension/protocol/conversation';
import { AcpAgent, type AcpOptions, type AcpStep } from '../../support/acp-agent';
import { features } from '../../support/conversations';
import { cleanUps } from '../../support/lifecycle';
import { createRepository } from '../../support/repository';

let opened: ReturnType<typeof features> | undefined;

/** One window for each top-level `describe`. */
export function oneWindow() {
  if (!opened) cleanUps.suite.add(() => (opened = undefined));
  return (opened ??= features());
}

/** Starts the scripted agent on a first message, in a repository of its own. */
export async function begin(steps: AcpStep[], { minimal, slowStart, ...task }: AcpOptions & Partial<Task> = {}) {
  const agent = new AcpAgent({ minimal, slowStart });
  const repository = createRepository();
  const { conversations } = await oneWindow();
  const prompt = agent.prompt('First', ...steps);
  const conversation = await conversations.start({
    prompt,
    folder: repository.root,
    agent: { command: agent.command },
    ...task,
  });
  const next = (text: string, ...more: AcpStep[]) => exchange(conversation, agent.prompt(text, ...more));
  return { agent, repository, conversation, next };
}

/** Sends a message once the turn before has ended, and gives the status that it leads to. */
export async function exchange(conversation: Conversation, text: string) {
  await conversation.settled();
  await conversation.send({ text });
  return conversation.settled();
}

export async function requestOf(conversation: Conversation) {
  assert.equal(await conversation.settled(), 'waiting', await conversation.markdown());
  return conversation.detail.request!;
}

/** The rows of a turn, a line for each, without the user's message and the turn's end. */
export async function outline(conversation: Conversation, turn?: number): Promise<string[]> {
  const { rows } = await conversation.rows();
  return rows.flatMap((row) => {
    if (row.turn !== (turn ?? rows.at(-1)!.turn) || row.kind === 'user' || row.kind === 'turnEnd') return [];
    if (row.kind === 'tool') return `${row.tool} ${row.state}`;
    return 'text' in row ? `${row.kind}: ${row.text}` : row.kind;
  });
}
