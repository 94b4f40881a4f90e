import { features } from '../../support/conversations';
import { scriptedModel } from '../../support/model';
import { createRepository } from '../../support/repository';

/** Starts an OpenHands conversation in a new repository. `steps` gets the repository, and gives the model's replies. */
export async function startTask(window: Awaited<ReturnType<typeof features>>, steps, task = {}, work?) {
  const repository = createRepository({ 'a.txt': 'one\n' });
  const script = (await scriptedModel()).script(...steps(repository));
  const conversation = await window.conversations.start(
    { prompt: script.prompt(), folder: repository.root, ...task },
    {},
    work,
  );
  return { repository, script, conversation };
}

export const rowsOf = async (conversation) => (await conversation.rows(0, 10_000)).rows;

export const textsOf = async (conversation, kind) =>
  (await rowsOf(conversation)).filter((row) => row.kind === kind).map((row) => row.text);

/** All that the model was told in its latest request. */
export const lastSeen = (script) =>
  script.requests
    .at(-1)
    .messages.map(({ text }) => text)
    .join('\n');
