import {
  automationsChannel,
  type AutomationCommand,
  type AutomationDraft,
  type AutomationTarget,
} from '../../extension/protocol/automations';
import { navigate } from '../panel/location';
import { connect } from '../ui/host';
import { live } from '../ui/live';

/** Loads again whenever an automation or a run changes. */
const [useLive, changed] = live();
export { useLive };

export const host = connect(automationsChannel, { changed });

export const language = document.documentElement.lang;

export const show = (subject?: string) => navigate({ tab: 'automations', subject });

/** A click handler. */
export const command = (name: AutomationCommand, target?: AutomationTarget) => () => void host.command(name, target);

export function openForm(draft?: AutomationDraft): void {
  const token = `new-${Date.now()}`;
  if (draft) void host.keepForm(token, draft);
  show(`form/${token}`);
}
