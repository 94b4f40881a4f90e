import { useEffect } from 'react';
import {
  automationsChannel,
  type AutomationCommand,
  type AutomationDraft,
  type AutomationTarget,
} from '../../extension/protocol/automations';
import { navigate } from '../panel/location';
import { connect } from '../ui/host';
import { useLoad, type Loaded } from '../ui/requests';

const listeners = new Set<() => void>();

export const host = connect(automationsChannel, { changed: () => listeners.forEach((listener) => listener()) });

export const language = document.documentElement.lang;

/** Loads again whenever an automation or a run changes. */
export function useLive<T>(load: () => Promise<T>, key?: string): Loaded<T> {
  const loaded = useLoad(load, key);
  const { reload } = loaded;
  useEffect(() => {
    listeners.add(reload);
    return () => void listeners.delete(reload);
  }, [reload]);
  return loaded;
}

export const show = (subject?: string) => navigate({ tab: 'automations', subject });

/** A click handler. */
export const command = (name: AutomationCommand, target?: AutomationTarget) => () => void host.command(name, target);

export function openForm(draft?: AutomationDraft): void {
  const token = `new-${Date.now()}`;
  if (draft) void host.keepForm(token, draft);
  show(`form/${token}`);
}
