import { useCallback, useLayoutEffect, useRef, useState, type RefObject } from 'react';

const NEAR_END_PX = 6;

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

  useLayoutEffect(() => {
    const element = scroller.current!;
    const measure = () => ({ top: element.scrollTop, end: element.scrollHeight - element.clientHeight });
    let last = measure();
    const onScroll = () => {
      const now = measure();
      // Rows that shrink once measured move the position too, but no further than they move the end.
      const movedUp = now.top < last.top - Math.max(0, last.end - now.end) - 1;
      const atEnd = now.end - now.top < NEAR_END_PX;
      if (movedUp && !atEnd) follow(false);
      else if (atEnd && now.top > last.top && !follows.current) follow(true);
      last = now;
    };
    const onWheel = (event: WheelEvent) => event.deltaY < 0 && element.scrollTop > 0 && follow(false);
    const resizes = new ResizeObserver(() => {
      if (follows.current || measure().end <= 0) follow(true);
      last = measure();
    });
    resizes.observe(element);
    resizes.observe(element.firstElementChild!);
    element.addEventListener('scroll', onScroll);
    element.addEventListener('wheel', onWheel, { passive: true });
    return () => {
      resizes.disconnect();
      element.removeEventListener('scroll', onScroll);
      element.removeEventListener('wheel', onWheel);
    };
  }, [scroller, follow]);

  return { following, follow };
}
