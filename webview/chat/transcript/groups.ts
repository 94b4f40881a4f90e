import { PAGE_ROWS, pageOf } from '../../../extension/protocol/chat';
import type { Row, ThoughtRow, ToolRow } from '../../../extension/protocol/rows';

export type Step = ToolRow | ThoughtRow;

/** Consecutive steps, shown as one line. */
export interface Group {
  first: number;
  steps: Step[];
}

/** A diff, a screenshot, a plan or an offer is a result, and stays in view. */
function isStep(row: Row | undefined): row is Step {
  return (
    row?.kind === 'thought' || (row?.kind === 'tool' && !row.diff && !row.image && !row.offers && row.tool !== 'plan')
  );
}

/** A group never crosses the edge of a page, so no row depends on a page that may not be loaded. */
export function groupAt(rowAt: (position: number) => Row | undefined, position: number): Group | undefined {
  if (!isStep(rowAt(position))) return undefined;
  const page = pageOf(position);
  let first = position;
  while (first > page && isStep(rowAt(first - 1))) first--;
  const steps: Step[] = [];
  for (let next = first; next < page + PAGE_ROWS; next++) {
    const row = rowAt(next);
    if (!isStep(row)) break;
    steps.push(row);
  }
  return steps.length > 1 ? { first, steps } : undefined;
}
