import type { Glance } from '../protocol/board';
import type { Request } from '../protocol/conversation';
import { inlineDiff } from './rows/clip';

const LONGEST = { characters: 400, lines: 8 };

const fits = (text: string) => text.length <= LONGEST.characters && text.split('\n').length <= LONGEST.lines;

/** A request may be approved outside its chat only where all of it can be shown. */
export function glanceOf(request: Request | undefined): Glance | undefined {
  const [action, ...more] = request?.actions ?? [];
  if (!action || more.length > 0 || request?.questions?.length) return undefined;
  if (!action.edit) return fits(action.detail) ? { text: action.detail } : undefined;
  const diff = inlineDiff(action.edit.before ?? '', action.edit.after);
  return fits(diff.patch) ? { text: action.edit.path, diff } : undefined;
}
