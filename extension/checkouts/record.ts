import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import { CanvasError } from '../common/errors';
import { exclusively } from '../common/lock';
import type { Shell } from '../common/shell';
import { StoredFile } from '../common/stored';

const Tree = v.pipe(v.string(), v.hexadecimal());
const Span = v.object({ start: v.number(), count: v.number() });

/** The trees against which a checkout's files are measured. */
const Marks = v.object({
  /** What differs from it waits for review. */
  baseline: Tree,
  /** What differs from it has not landed. */
  landed: Tree,
  /** The base as last taken in: what differs from it belongs in the branch. */
  based: Tree,
  baseCommit: v.optional(v.string()),
});

/** A stretch in which the agent, or we, changed the files. What changes between steps is the user's. */
const Step = v.object({
  kind: v.picklist(['turn', 'reject', 'rewind', 'update', 'undo']),
  /** A turn that was resumed has several steps. */
  turn: v.optional(v.string()),
  at: v.number(),
  before: Tree,
  /** Absent while the agent works. */
  after: v.optional(Tree),
  /** As they were before it. */
  marks: Marks,
  undone: v.optional(v.boolean()),
  /** What the agent has yet to be told about it. */
  note: v.optional(v.string()),
  /** What went with the message that began it, until the turn ends. */
  told: v.optional(v.string()),
});

const Repository = v.object({ gitDir: v.string(), index: v.string(), excludes: v.array(v.string()) });

const CheckoutRecord = v.object({
  id: v.string(),
  title: v.string(),
  place: v.picklist(['folder', 'worktree', 'container']),
  folder: v.string(),
  /** The root of the repository that holds `folder`; without one, the folder. */
  source: v.string(),
  repository: v.optional(Repository),
  root: v.string(),
  directory: v.string(),
  /** The index of the repository at `root`, where we may read it. */
  index: v.optional(v.string()),
  branch: v.optional(v.string()),
  /** The ref that it started from, if not from the folder. */
  base: v.optional(v.string()),
  marks: Marks,
  /** The files when the user's edits were last told from the agent's. Absent while the agent works. */
  settled: v.optional(Tree),
  steps: v.array(Step),
  /** A step whose files are being written. If it is still here at the next change, its writer died. */
  writing: v.optional(v.object({ ...v.pick(Step, ['kind', 'at', 'before', 'note']).entries, after: Tree })),
  /** For the agent's next message. */
  notes: v.array(v.string()),
  editedByUser: v.array(v.string()),
  contested: v.array(v.string()),
  /** Hunks that remain after another was kept or rejected. A fresh diff might divide the lines differently. */
  splits: v.array(
    v.object({
      blobs: v.string(),
      hunks: v.array(v.object({ id: v.string(), kind: v.literal('lines'), before: Span, after: Span })),
    }),
  ),
  /** The user's folder before and after the latest landing, while that can be undone. */
  landing: v.optional(
    v.object({
      before: Tree,
      after: Tree,
      marks: Marks,
      /** It went into this folder of a window's machine, whose store has the two trees. */
      elsewhere: v.optional(v.string()),
      /** The paths that conflicted. Absent while it is not known to have been written whole. */
      conflicts: v.optional(v.array(v.string())),
    }),
  ),
  /** The files as last pushed for a pull request, which counts as landing them. */
  published: v.optional(Tree),
  archived: v.optional(v.boolean()),
});

export type Marks = v.InferOutput<typeof Marks>;
export type Step = v.InferOutput<typeof Step>;
export type Repository = v.InferOutput<typeof Repository>;
export type CheckoutRecord = v.InferOutput<typeof CheckoutRecord>;

export const hasLanded = ({ place, marks, published }: CheckoutRecord, now: string) =>
  place === 'folder' || now === marks.landed || now === published;

export const recordsFolder = (shell: Shell) => shell.path.join(shell.home, 'checkouts', 'records');

export function recordFolder(shell: Shell, id: string): string {
  // An id comes from a conversation's tags, which any client can set.
  if (!/^\w[\w.-]{0,99}$/.test(id)) throw new CanvasError('bad-checkout', l10n.t('"{0}" cannot name a checkout.', id));
  return shell.path.join(recordsFolder(shell), id);
}

export function recordFile(shell: Shell, id: string): StoredFile<CheckoutRecord> {
  const file = shell.path.join(recordFolder(shell, id), 'record.json');
  return new StoredFile(shell, file, { version: 1, schema: CheckoutRecord, keyless: true });
}

/** Gives `action` the latest record, if there is one, while nobody else may change it. */
export function withRecord<T>(shell: Shell, id: string, action: (record?: CheckoutRecord) => Promise<T>): Promise<T> {
  const file = recordFile(shell, id);
  return exclusively(shell, recordFolder(shell, id), (bytes) => action(file.parse(bytes)), { read: file.path });
}
