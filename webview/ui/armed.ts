import { useEffect, useState } from 'react';

/** Longer than a double click, or than it takes to stop a click that was meant for what stood there before. */
const ARMING_MS = 700;

/** Whether `subject` has stood still for long enough that a click on it was meant for it. */
export function useArmed(subject: string): boolean {
  const [armedFor, setArmedFor] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedFor(subject), ARMING_MS);
    return () => {
      clearTimeout(timer);
      setArmedFor(undefined);
    };
  }, [subject]);
  return armedFor === subject;
}
