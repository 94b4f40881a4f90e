import { useEffect, useRef } from 'react';
import { folded } from '../../../extension/protocol/text';

/** The rows around a far target are measured over the first few frames, which moves it. */
const SETTLING_FRAMES = 4;
/** Or the editor's frame around the page scrolls by a few pixels too. */
const WITHIN_PAGE = { container: 'nearest' };

/** Whatever their case or accents. Where folding changes a text's length its places are unknown, and it is passed over. */
function matchesIn(row: Element, text: string): Range[] {
  const wanted = folded(text);
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (wanted && walker.nextNode()) {
    const node = walker.currentNode as Text;
    const plain = folded(node.data);
    if (plain.length !== node.length) continue;
    for (let at = plain.indexOf(wanted); at >= 0; at = plain.indexOf(wanted, at + wanted.length)) {
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + wanted.length);
      ranges.push(range);
    }
  }
  return ranges;
}

/** Scrolls the row that holds it into view, and marks the text that was searched for. */
export function Revealed({ request }: { request: { text?: string } }) {
  const marker = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    const row = marker.current!.parentElement!;
    let frame = 0;
    const settle = (left: number) => {
      const ranges = matchesIn(row, request.text ?? '');
      CSS.highlights.set('found', new Highlight(...ranges));
      (ranges[0]?.startContainer.parentElement ?? row).scrollIntoView({
        block: ranges[0] ? 'center' : 'start',
        ...WITHIN_PAGE,
      });
      if (left) frame = requestAnimationFrame(() => settle(left - 1));
    };
    settle(SETTLING_FRAMES);
    return () => {
      cancelAnimationFrame(frame);
      CSS.highlights.delete('found');
    };
  }, [request]);
  return <span ref={marker} hidden />;
}
