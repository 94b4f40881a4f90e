import { useEffect } from 'react';
import { useLoad, type Loaded } from './requests';

/** A `useLoad` that loads again whenever the function beside it is called. */
export function live() {
  const listeners = new Set<() => void>();

  function useLive<T>(load: () => Promise<T>, key?: string): Loaded<T> {
    const loaded = useLoad(load, key);
    const { reload } = loaded;
    useEffect(() => {
      listeners.add(reload);
      return () => void listeners.delete(reload);
    }, [reload]);
    return loaded;
  }

  return [useLive, () => listeners.forEach((listener) => listener())] as const;
}
