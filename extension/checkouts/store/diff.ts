import { sha256 } from '../../common/keys';
import type { DiffStat } from '../../protocol/conversation';
import { lines, sh } from '../git';
import { pathOf } from './names';

/** One version of a file. */
export interface Entry {
  /** The path as git quotes it. */
  name: string;
  mode: string;
  blob: string;
}

/** Lines, counted from 0. */
export interface Span {
  start: number;
  count: number;
}

/** A part of a change that can be kept or rejected alone: some lines, the mode, the name, or the whole file. */
export type Hunk = LineHunk | { id: string; kind: 'file' | 'mode' | 'name' };
export interface LineHunk {
  id: string;
  kind: 'lines';
  before: Span;
  after: Span;
}

export interface FileChange {
  /** From the checkout's root, with forward slashes. */
  path: string;
  renamedFrom?: string;
  before?: Entry;
  after?: Entry;
  /** Also set for a file too large to compare by lines. */
  binary: boolean;
  added: number;
  removed: number;
  hunks: Hunk[];
  /** The user changed lines that touch the agent's, so the two cannot be told apart. */
  alsoEdited?: boolean;
}

/** `compare FROM TO` prints the two parts that `parseChanges` reads. */
export const COMPARE = sh`
compare() {
  g none diff-tree -r -M -p -U0 --full-index --diff-filter=MR "$1" "$2" >"$T/patch" & patcher=$!
  g none diff-tree -r -M --raw --numstat "$1" "$2"
  wait $patcher; part; cat "$T/patch"
}`;

export const isRegular = (entry?: Entry): entry is Entry => entry?.mode.startsWith('100') ?? false;

export const digest = (...parts: string[]) => sha256(parts.join('\0')).slice(0, 12);

export function parseChanges(summary = '', patch = ''): FileChange[] {
  const rows = lines(summary);
  const counts = rows.slice(rows.length / 2);
  const hunksByBlobs = parseHunks(patch);
  return counts.map((count, position) => {
    const [status = '', oldName = '', name = oldName] = rows[position]!.split('\t');
    const [oldMode = '', mode = '', oldBlob = '', blob = ''] = status.slice(1).split(' ');
    const [added, removed] = count.split('\t', 2).map(Number);
    const before = Number(oldMode) ? { name: oldName, mode: oldMode, blob: oldBlob } : undefined;
    const after = Number(mode) ? { name, mode, blob } : undefined;
    const binary = Number.isNaN(added);
    const byLines = isRegular(before) && isRegular(after) && (!binary || oldBlob === blob);
    const hunks: Hunk[] = byLines
      ? [...(hunksByBlobs.get(`${oldBlob}..${blob}`) ?? [])]
      : [{ id: digest(status), kind: 'file' }];
    if (byLines && oldMode !== mode) hunks.push({ id: digest(oldMode, mode), kind: 'mode' });
    if (byLines && oldName !== name) hunks.push({ id: digest(oldName, name), kind: 'name' });
    const renamedFrom = oldName === name ? undefined : pathOf(oldName);
    return { path: pathOf(name), renamedFrom, before, after, binary, added: added || 0, removed: removed || 0, hunks };
  });
}

/** An id covers the hunk's text and its place in the old file, neither of which a change elsewhere moves. */
function parseHunks(patch: string): Map<string, LineHunk[]> {
  const found = new Map<string, LineHunk[]>();
  for (const file of patch.split('\ndiff --git ')) {
    const [header = '', ...bodies] = file.split('\n@@ ');
    const hunks = bodies.map((body): LineHunk => {
      const [, oldStart, oldCount, start, count] = /^-(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(body)!;
      const id = digest(oldStart!, body.slice(body.indexOf('\n')).replace(/\n$/, ''));
      return { id, kind: 'lines', before: span(oldStart, oldCount), after: span(start, count) };
    });
    found.set(/\nindex (\w+\.\.\w+)/.exec(header)?.[1] ?? '', hunks);
  }
  return found;
}

/** A patch names an empty span by the line before it. */
function span(start = '', count = '1'): Span {
  return { start: Number(start) - (count === '0' ? 0 : 1), count: Number(count) };
}

export function statOf(changes: readonly FileChange[]): DiffStat {
  const total = (side: 'added' | 'removed') => changes.reduce((sum, change) => sum + change[side], 0);
  return { files: changes.length, added: total('added'), removed: total('removed') };
}
