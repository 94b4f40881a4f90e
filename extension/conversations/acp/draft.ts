import type { Transcript } from '../rows/transcript';

/*
 * The server streams a whole turn as one draft, and holds its end back by the length of the longest secret. So words
 * that have already become a row can still arrive as deltas, and must not be shown again.
 */

const LONGEST_LAG = 16_000;

/** Text that is in rows, and that the stream has yet to pass. */
const overdue = new WeakMap<Transcript, string>();

/** The part of a delta that is in no row yet. */
export function unsaid(transcript: Transcript, delta: string): string {
  const said = overdue.get(transcript);
  if (!said) return delta;
  // A window that joined late has missed the start of it.
  let at = 0;
  while (!said.startsWith(delta, at) && !delta.startsWith(said.slice(at))) at++;
  overdue.set(transcript, said.slice(at + delta.length).slice(-LONGEST_LAG));
  return delta.slice(said.length - at);
}

/** Takes text that has become a row out of the draft. */
export function settleDraft(transcript: Transcript, text: string): void {
  const { draft } = transcript;
  overdue.set(transcript, (overdue.get(transcript) ?? '') + text);
  const rest = unsaid(transcript, draft?.text ?? '');
  transcript.draft = draft && rest ? { ...draft, text: rest } : undefined;
}

export function endDraft(transcript: Transcript): void {
  overdue.delete(transcript);
  transcript.draft = undefined;
}
