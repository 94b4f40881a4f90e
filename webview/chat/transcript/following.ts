import { useCallback, useLayoutEffect, useRef, useState, type RefObject } from 'react';

const NEAR_END_PX = 6;
/** How long a change of size, or an input, may go on moving the position. */
const AFTERMATH_MS = 300;
const INPUTS = ['keydown', 'pointerdown', 'touchmove'];

/** Keeps a scroller at its growing end, until the user scrolls away from it. */
export function useFollowing(scroller: RefObject<HTMLElement | null>, atFirst: boolean) {
  const follows = useRef(atFirst);
  const [following, setFollowing] = useState(atFirst);
  const follow = useCallback(
    (wanted: boolean) => {
      setFollowing((follows.current = wanted));
      if (wanted) scroller.current!.scrollTo({ top: scroller.current!.scrollHeight });
    },
    [scroller],
  );
  const keepUp = useCallback(() => follows.current && follow(true), [follow]);

  useLayoutEffect(() => {
    const element = scroller.current!;
    const measure = () => ({ top: element.scrollTop, end: element.scrollHeight - element.clientHeight });
    keepUp();
    let last = measure();
    let [resizedAt, inputAt] = [0, -Infinity];
    const onInput = () => (inputAt = performance.now());
    const isRecent = (time: number) => performance.now() - time < AFTERMATH_MS;
    const onScroll = () => {
      const now = measure();
      // Rows that shrink once measured move the position too, but no further than they move the end.
      const movedUp = now.top < last.top - Math.max(0, last.end - now.end) - 1;
      const atEnd = now.end - now.top < NEAR_END_PX;
      // Rows that shrink and grow within one frame leave it higher, with no hand in it.
      const byUser = isRecent(inputAt) || element.matches(':active') || (now.end === last.end && !isRecent(resizedAt));
      if (movedUp && !atEnd && follows.current) follow(!byUser);
      else if (atEnd && now.top > last.top && !follows.current) follow(true);
      last = now;
    };
    const onWheel = (event: WheelEvent) => event.deltaY < 0 && element.scrollTop > 0 && follow(false);
    const resizes = new ResizeObserver(() => {
      if (follows.current || measure().end <= 0) follow(true);
      last = measure();
      resizedAt = performance.now();
    });
    resizes.observe(element);
    resizes.observe(element.firstElementChild!);
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    element.addEventListener('scroll', onScroll, options);
    element.addEventListener('wheel', onWheel, options);
    for (const type of INPUTS) element.addEventListener(type, onInput, options);
    return () => {
      resizes.disconnect();
      listening.abort();
    };
  }, [scroller, follow, keepUp]);

  return { following, follow, keepUp };
}
