import { useSyncExternalStore } from 'react';
import { onboardingChannel, type OnboardingStart } from '../../extension/protocol/onboarding';
import { connect, start } from '../ui/host';

export const occasion = start as OnboardingStart;

const messages = new Map<string, string>();
const listeners = new Set<() => void>();

export const onboarding = connect(onboardingChannel, {
  progress(step, message) {
    messages.set(step, message);
    for (const listener of listeners) listener();
  },
});

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useProgress = (step: 'connect' | 'download') => useSyncExternalStore(subscribe, () => messages.get(step));
