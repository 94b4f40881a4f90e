import * as l10n from '@vscode/l10n';
import type { ServerEvent } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import type { Driver, DriverTarget } from '../driver';
import type { FoldState } from '../rows/transcript';
import { policyOf } from './policy';

const STOPPED = 'The user stopped this before it ran.';
const DENIED = 'The user denied this.';

interface Subject {
  directory: string;
  state: () => FoldState;
}

export function openHandsDriver({ server, id }: DriverTarget, { directory, state }: Subject): Driver {
  const { conversations } = server.client;
  const reject = (reason: string) => conversations.respondToConfirmation(id, { accept: false, reason });
  const navigate = (event_id: string | null) => conversations.navigateConversation(id, { event_id });
  const leaf = async () => (await conversations.getConversation(id)).leaf_event_id ?? null;

  return {
    async setApprovals(mode) {
      // A goal loop would approve whatever came to wait.
      if (mode !== 'never' && state().goal === 'running') await conversations.stopGoal(id);
      const { confirmation_policy, security_analyzer } = policyOf(mode, directory);
      // The server goes back to the creation's values when it reloads a conversation, and does not say so.
      await Promise.all([
        conversations.setConfirmationPolicy(id, { policy: confirmation_policy }),
        conversations.setSecurityAnalyzer(id, { security_analyzer }),
      ]);
    },

    async answer(_request, { allow, reason }) {
      // An accept is the same as a run, except that it hides being refused while the last run winds up.
      if (allow) await conversations.runConversation(id);
      else await reject(reason?.trim() ? `${DENIED} Their reason: ${reason.trim()}` : DENIED);
    },

    async tidy() {
      // A run begins by carrying out every action that has no outcome.
      if (state().proposed.length > 0) await reject(STOPPED);
      // After a reload, the model's context lacks a call that was waiting. Going to the same event builds it afresh.
      if (state().execution !== 'finished' && state().turn > 0) await navigate(await leaf());
    },

    async stop() {
      if (state().execution === 'waiting_for_confirmation') await reject(STOPPED);
      await conversations.interruptConversation(id);
      if (state().goal === 'running') await conversations.stopGoal(id);
    },

    async forget({ event }) {
      const [before, message] = await Promise.all([leaf(), conversations.getEvent(id, event)]);
      const parent = (message as ServerEvent).parent_id;
      await navigate(parent && parent !== '__root__' ? parent : null);
      return before ?? '';
    },

    async remember(token) {
      await navigate(token || null);
    },

    setMode() {
      throw new CanvasError(
        'no-modes',
        l10n.t('OpenHands has no modes. Start a new conversation with /plan to plan first.'),
      );
    },
  };
}
