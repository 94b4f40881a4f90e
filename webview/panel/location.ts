import { useSyncExternalStore } from 'react';
import { panelChannel, type Location } from '../../extension/protocol/panel';
import { connect, kept, start } from '../ui/host';

let current = (kept.get('location') ?? start ?? { tab: 'board' }) as Location;
const listeners = new Set<() => void>();

export function navigate(location: Location): void {
  current = location;
  kept.set('location', location);
  void panel.arrived.asEvent(location);
  for (const listener of listeners) listener();
}

export const panel = connect(panelChannel, { navigate });
void panel.ready().then((location) => navigate(location ?? current));

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useLocation = () => useSyncExternalStore(subscribe, () => current);
