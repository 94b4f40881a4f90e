import { structuredPatch } from 'diff';
import type { InlineDiff } from '../../protocol/rows';

const OUTPUT_CHARACTERS = 8_000;
const PATCH_CHARACTERS = 6_000;
const TITLE_CHARACTERS = 200;
/** Past this many changed lines the search for the shortest diff stops, since it costs their square. */
const LONGEST_EDIT = 400;

/** The start and end of a long output, with the event that holds the rest. */
export function clipOutput(text: string, event: string): { output: string; clippedFrom?: string } {
  if (text.length <= OUTPUT_CHARACTERS) return { output: text };
  const half = OUTPUT_CHARACTERS / 2;
  return { output: `${text.slice(0, half)}\n…\n${text.slice(-half)}`.toWellFormed(), clippedFrom: event };
}

export function oneLine(text: string): string {
  const whole = text.trim();
  const read = whole.slice(0, TITLE_CHARACTERS * 2);
  const line = read.replaceAll(/\s+/g, ' ');
  // Whatever is cut shows as cut, or spaces could pad a command until only its harmless start was left.
  return line.length > TITLE_CHARACTERS || read !== whole ? `${line.slice(0, TITLE_CHARACTERS).toWellFormed()}…` : line;
}

export function inlineDiff(before: string, after: string): InlineDiff {
  const hunks = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: LONGEST_EDIT })?.hunks;
  const signed = (sign: string, text: string) =>
    text
      ? text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line)
      : [];
  const lines = hunks
    ? hunks.flatMap((h) => [`@@ -${h.oldStart},${h.oldLines} +${h.newStart},${h.newLines} @@`, ...h.lines])
    : [...signed('-', before), ...signed('+', after)];
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  const patch = lines.filter((line) => !line.startsWith('\\')).join('\n');
  return {
    patch: patch.length > PATCH_CHARACTERS ? `${patch.slice(0, PATCH_CHARACTERS).toWellFormed()}\n…` : patch,
    added: count('+'),
    removed: count('-'),
  };
}
