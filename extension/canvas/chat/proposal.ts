import type { ProposedEdit } from '../../protocol/conversation';

/** A proposed edit in its whole file, where the excerpt has one place in it. Otherwise the excerpt alone. */
export function wholeFiles({ before, after }: ProposedEdit, current = ''): { before: string; after: string } {
  if (before === undefined) return { before: current, after };
  const parts = before ? current.split(before, 3) : [];
  return parts.length === 2 ? { before: current, after: parts.join(after) } : { before, after };
}
