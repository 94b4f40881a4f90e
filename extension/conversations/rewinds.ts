import * as l10n from '@vscode/l10n';
import { CanvasError, hasCode } from '../common/errors';
import type { RewindScope } from '../protocol/conversation';
import type { Span } from './listing';
import type { OutboxContents } from './outbox';
import { toMarkdown } from './rows/markdown';
import { halt, type Runs } from './runs';
import type { Session, Step } from './session';

/** Goes back to just before a turn. The log keeps the dropped turns: a tag hides them, and the agent forgets them. */
export async function rewind(session: Session, runs: Runs, turn: number, scope: RewindScope): Promise<void> {
  const start = () => session.read((reader) => reader.existingTurn(turn));
  // A turn that does not exist stops nothing. One that is running is known without waiting for the lock.
  await start().catch(() => session.exclusively(start));
  await runs.stop(l10n.t('Held back, because the conversation was rewound.'));

  await session.exclusively(async (step) => {
    await halt(step);
    const { position, row } = await start();
    const checkout = scope === 'chat' ? undefined : await session.checkout();
    if (scope !== 'chat' && !checkout) {
      throw new CanvasError(
        'no-checkout',
        l10n.t('Another client started this conversation, so only its chat can be rewound.'),
      );
    }
    const undo: OutboxContents['rewinds'][number] = { filesAt: checkout && Date.now() };
    const { dropped } = session.listing;
    if (scope !== 'files') {
      const keptTranscript = () =>
        session.read(async (reader) => toMarkdown(await reader.before(position), { details: false }));
      undo.chat = { dropped, token: await step.driver.forget({ event: row.id, keptTurns: turn - 1, keptTranscript }) };
    }
    // First, so that it can be undone however far it gets.
    await session.outbox.update(({ rewinds }) => rewinds.push(undo));
    try {
      await checkout?.rewind(session.turnKey(row.ordinal), { remembers: !undo.chat });
    } catch (error) {
      if (undo.chat) await step.driver.remember(undo.chat.token);
      if (!hasCode(error, 'unreachable')) await session.outbox.update(({ rewinds }) => rewinds.pop());
      throw error;
    }
    if (undo.chat)
      await hide(session, step, [...dropped.filter(([from]) => from < row.seq), [row.seq, step.state.seq]]);
  });
}

export function undoRewind(session: Session): Promise<void> {
  return session.exclusively(async (step) => {
    const undo = session.outbox.contents.rewinds.at(-1);
    if (!undo) throw new CanvasError('no-rewind', l10n.t('There is no rewind to undo since the last message.'));
    if (undo.filesAt) await (await session.checkout())?.undoRewind(undo.filesAt);
    await session.outbox.update(({ rewinds }) => rewinds.pop());
    if (!undo.chat) return;
    await step.driver.remember(undo.chat.token);
    await hide(session, step, undo.chat.dropped);
  });
}

async function hide(session: Session, { feed, server }: Step, dropped: Span[]): Promise<void> {
  await feed.save();
  await session.tag({ dropped });
  await feed.sync(server);
}
