import { useEffect, useState } from 'react';
import type { Summary } from '../../extension/protocol/conversation';
import { isActive } from '../../extension/protocol/stages';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

/** In its largest whole unit. */
export function duration(seconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? UNITS[3];
  const style = { style: 'unit', unit, unitDisplay: 'narrow' } as const;
  return Math.max(0, Math.floor(seconds / size)).toLocaleString(document.documentElement.lang, style);
}

/** How long the latest turn has taken. It ticks while that turn goes on. */
export function Elapsed({ summary: { status, turnStartedAt, turnEndedAt } }: { summary: Summary }) {
  const ticking = isActive(status);
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = ticking ? setInterval(() => setNow(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [ticking]);
  const end = ticking ? now : turnEndedAt;
  return turnStartedAt && end ? <span>{duration((end - turnStartedAt) / 1000)}</span> : null;
}
