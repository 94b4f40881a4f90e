import { useCallback, useEffect, useEffectEvent, useState } from 'react';
import type { Problem } from '../../extension/protocol/problem';

export interface Loaded<T> {
  value?: T;
  problem?: Problem;
  reload: () => void;
}

/** Asks the host at first, and again when `key` changes. A reload keeps the old value in view; a new key does not. */
export function useLoad<T>(load: () => Promise<T>, key = ''): Loaded<T> {
  const [result, setResult] = useState<{ key: string; value?: T; problem?: Problem }>();
  const [attempt, setAttempt] = useState(0);
  const ask = useEffectEvent(load);
  useEffect(() => {
    let wanted = true;
    ask().then(
      (value) => wanted && setResult({ key, value }),
      (problem: Problem) => wanted && setResult({ key, problem }),
    );
    return () => {
      wanted = false;
    };
  }, [key, attempt]);
  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  return result?.key === key ? { value: result.value, problem: result.problem, reload } : { reload };
}

export interface Action {
  busy: boolean;
  problem?: Problem;
  /** Resolves to whether it succeeded. */
  run: (action: () => Promise<unknown>) => Promise<boolean>;
}

/** Something that the user asked for: whether it is under way, and how it failed. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  const run = useCallback(async (action: () => Promise<unknown>) => {
    setState({ busy: true });
    const problem = await action().then(
      () => undefined,
      (error: Problem) => error,
    );
    setState({ busy: false, problem });
    return !problem;
  }, []);
  return { ...state, run };
}
