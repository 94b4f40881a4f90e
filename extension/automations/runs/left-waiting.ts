import * as l10n from '@vscode/l10n';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { inBackground } from '../../common/log';
import type { Conversations } from '../../conversations/conversations';
import { supervise } from './supervise';

interface Uses {
  conversations: Conversations;
  /** The time limit in minutes, if that run was left waiting without a runner. */
  limitOf: (automation: string, run: string) => Promise<number | undefined>;
  warn: (message: string) => void;
}

/** A run that lost its runner while it waited goes on once it is answered. This holds it to its time limit, counted afresh. */
export function superviseLeftWaiting({ conversations, limitOf, warn }: Uses): Disposable {
  const held = new Set<string>();

  async function hold(automation: string, id: string): Promise<void> {
    const conversation = conversations.get(id);
    // Later turns are the user's own.
    if ((await conversation.rows()).rows.at(-1)?.turn !== 1) return;
    const minutes = await limitOf(automation, id);
    if (minutes === undefined) return;
    const bounds = { workMs: minutes * 60_000, deadline: Infinity, report: async () => held.has(id) };
    if ((await supervise(conversation, bounds)) !== 'over-time') return;
    await conversation.stop();
    warn(l10n.t('“{0}” was stopped at its time limit of {1} min.', conversation.summary.title, minutes));
  }

  return new Lifetime(
    { dispose: () => held.clear() },
    conversations.onDidChange(({ id, current, previous }) => {
      if (!current?.automation || current.status !== 'working' || previous?.status !== 'waiting' || held.has(id))
        return;
      held.add(id);
      inBackground(
        'Holding a run to its time limit',
        hold(current.automation, id).finally(() => held.delete(id)),
      );
    }),
  );
}
