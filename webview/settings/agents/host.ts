import { useEffect } from 'react';
import { agentSettingsChannel } from '../../../extension/protocol/agent-settings';
import { connect } from '../../ui/host';
import { useLoad, type Loaded } from '../../ui/requests';

const listeners = new Set<() => void>();

export const host = connect(agentSettingsChannel, { changed: () => listeners.forEach((listener) => listener()) });

/** Loads again whenever agents, models or secrets change, in any window. */
export function useSaved<T>(load: () => Promise<T>, key?: string): Loaded<T> {
  const loaded = useLoad(load, key);
  const { reload } = loaded;
  useEffect(() => {
    listeners.add(reload);
    return () => void listeners.delete(reload);
  }, [reload]);
  return loaded;
}
