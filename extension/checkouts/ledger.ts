import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import pLimit from 'p-limit';
import { CanvasError, hasCode, messageOf } from '../common/errors';
import { Emitter } from '../common/events';
import type { Shell } from '../common/shell';
import type { Editor } from './editor';
import { lines, sh } from './git';
import { recordFile, recordFolder, withRecord, type CheckoutRecord, type Step } from './record';
import { COMPARE, parseChanges, type FileChange } from './store/diff';
import { pathOf } from './store/names';
import { Store, type Scan } from './store/store';

/** A checkout's files at one moment. */
export interface Sight {
  now: string;
  /** With the user's edits taken in, so that it differs from `now` only by the agent's. */
  baseline: string;
  contested: string[];
  /** Files that could not be read, and are in no checkpoint. */
  unread: string[];
  /** The folder is gone, and `now` is the last that was seen of it. */
  missing: boolean;
}

export interface View extends Sight {
  record: CheckoutRecord;
  changes: FileChange[];
}

/**
 * After `seen`, a write to the files, the latest view is up to date. After `saved`, a change of the record, it is not.
 * `begun` is the start of a turn, which changes nothing that waits for review.
 */
export type Cause = 'saved' | 'seen' | 'begun';

const SEE = sh`
missing=; snapshot; WORK=$T; cd "$T"
blend "${'${SETTLED:-$now}'}" "$KEEP" "$now"
echo "$now $blended $missing"; part; cat "$T/contested"; part; [ ! -f "$T/unread" ] || cat "$T/unread"; part
`;

const LIST = sh`${COMPARE}${SEE}[ "$blended..$now" = "$KNOWN" ] || compare "$blended" "$now"`;

/** Its index holds that file alone. One that is ignored, gone or in a nested repository is left to the scan. */
const GLANCE = sh`
present || exit 0
enter; gather_excludes; export GIT_LITERAL_PATHSPECS=1
listing true -o "$FILE" >"$T/new"
read -r name <"$T/new" || exit 0
case $name in */ | */'"') exit 0 ;; esac
g disk update-index --add --stdin <"$T/new"
g disk diff-index --cached --raw --numstat "$BASE" -- "$FILE"`;

/** Reads and changes one checkout's record together with its files. Every window and the runner has one. */
export class Ledger {
  readonly store: Store;
  readonly changed = new Emitter<Cause>();
  /** Every view, whoever asked for it. */
  readonly viewed = new Emitter<View>();
  /** `listed` is ahead of the latest view. */
  readonly glanced = new Emitter();
  latest: View | undefined;
  /** The latest view's changes, after those that were glanced at since, which have counts and no hunks. */
  listed: FileChange[] = [];
  private readonly writers = pLimit(1);
  private readonly readers = pLimit(1);
  private nextView: Promise<View> | undefined;
  private known = { trees: '', changes: [] as FileChange[] };

  constructor(
    readonly shell: Shell,
    /** As last read. */
    public record: CheckoutRecord,
    readonly editor?: Editor,
  ) {
    this.store = new Store(shell, record.source);
  }

  get folder(): string {
    return recordFolder(this.shell, this.record.id);
  }

  get recordPath(): string {
    return recordFile(this.shell, this.record.id).path;
  }

  /** The files that the agent works on. */
  get own(): Scan {
    const { root, repository, index, place } = this.record;
    const linked = place !== 'folder' && repository !== undefined;
    return { root, memory: this.shell.path.join(this.folder, 'own'), excludes: repository?.excludes, index, linked };
  }

  /** The user's files. */
  get users(): Scan {
    const { source, repository, place } = this.record;
    if (place === 'folder') return this.own;
    const memory = this.shell.path.join(this.folder, 'users');
    return { root: source, memory, excludes: repository?.excludes, index: repository?.index };
  }

  async read(): Promise<CheckoutRecord> {
    return this.take(await recordFile(this.shell, this.record.id).read());
  }

  /** The changes as they are on the disk, in two round trips and with no lock. Callers that wait share a scan. */
  view(): Promise<View> {
    return (this.nextView ??= this.readers(async () => {
      await Promise.resolve();
      this.nextView = undefined;
      const view = (this.latest = await this.viewOf(await this.read()));
      this.listed = view.changes;
      this.viewed.fire(view);
      return view;
    }));
  }

  /** Lists a write to one file ahead of the `view` that has to follow, in a time that no other file adds to. */
  glance(path: string): Promise<void> {
    return this.readers(async () => {
      const { latest } = this;
      if (!latest || this.record.settled) return;
      const [change] = parseChanges(
        (await this.store.scan(this.own, GLANCE, { FILE: path, BASE: latest.baseline }))[0],
      );
      if (!change) return;
      this.listed = [change, ...this.listed.filter((other) => other.path !== change.path)];
      this.glanced.fire();
    });
  }

  async viewOf(record: CheckoutRecord): Promise<View> {
    const { known } = this;
    const [sight, summary, patch] = await this.look(record, LIST, { KNOWN: known.trees });
    const trees = `${sight.baseline}..${sight.now}`;
    this.known = trees === known.trees ? known : { trees, changes: parseChanges(summary, patch) };
    const contested = new Set(sight.contested);
    const changes = this.known.changes.map((change) => {
      const split = record.splits.find(({ blobs }) => blobs === `${change.before?.blob}..${change.after?.blob}`);
      const rest = change.hunks.filter(({ kind }) => kind !== 'lines');
      const hunks = split && rest.length < change.hunks.length ? [...split.hunks, ...rest] : change.hunks;
      return { ...change, hunks, alsoEdited: contested.has(change.path) };
    });
    return { ...sight, record, changes };
  }

  async see(record: CheckoutRecord, noteIgnored = false): Promise<Sight> {
    return (await this.look(record, SEE, { NOTE_IGNORED: noteIgnored ? '1' : '' }))[0];
  }

  /** Runs `action` on the latest record while nobody else does, and saves what it made of it. */
  change<T>(action: (record: CheckoutRecord) => Promise<T>, cause: Cause = 'saved'): Promise<T> {
    return this.exclusively(async (record) => {
      await this.recover(record);
      const result = await action(record);
      if (isDeepStrictEqual(record, this.record)) this.changed.fire(cause);
      else await this.save(record, cause);
      return result;
    });
  }

  /** Gives `action` a copy of the latest record. */
  exclusively<T>(action: (record: CheckoutRecord) => Promise<T>): Promise<T> {
    return this.writers(() =>
      withRecord(this.shell, this.record.id, (record) => action(structuredClone(this.take(record)))),
    );
  }

  async save(record: CheckoutRecord, cause: Cause = 'saved'): Promise<void> {
    await recordFile(this.shell, record.id).write(record);
    this.record = structuredClone(record);
    this.changed.fire(cause);
  }

  /** Takes the user's edits into the record, so that `sight` is what it starts from. */
  async settle(record: CheckoutRecord, sight: Sight): Promise<void> {
    const { settled, marks } = record;
    if (!settled || settled === sight.now) return;
    const edits = await this.store.changes(settled, sight.now);
    record.editedByUser = [...new Set([...record.editedByUser, ...edits.map(({ path }) => path)])].slice(0, 1000);
    if (record.place === 'folder') marks.landed = await this.store.blend(settled, marks.landed, sight.now);
    marks.baseline = sight.baseline;
    record.contested = sight.contested;
    record.settled = sight.now;
  }

  /** Puts `target` on the disk as a step that can be undone. */
  async write(record: CheckoutRecord, now: string, target: string, about: Pick<Step, 'kind' | 'note'>): Promise<void> {
    await refuseUnsaved(this.editor, this.store, this.own, [now, target]);
    const saved = this.record;
    const writing = { ...about, at: Date.now(), before: now, after: target };
    await recordFile(this.shell, record.id).write({ ...record, writing });
    try {
      addStep(record, now, {
        ...writing,
        before: await this.store.restore(this.own, now, target, { undoable: true }),
      });
    } catch (error) {
      // Where it got part of the way, as when another program holds a file, that part can be undone.
      const after = messageOf(error).includes('unable to') ? await this.store.snapshot(this.own, now) : now;
      if (after !== now && record.settled) {
        addStep(record, now, { ...writing, note: undefined, after });
        await this.save(record);
      } else if (!hasCode(error, 'unreachable')) await this.save(saved).catch(() => undefined);
      throw error;
    }
  }

  private take(record?: CheckoutRecord): CheckoutRecord {
    if (!record) throw noCheckout();
    return (this.record = record);
  }

  /** A write whose window or connection was lost can still be undone. */
  private async recover(record: CheckoutRecord): Promise<void> {
    const { writing } = record;
    if (!writing) return;
    delete record.writing;
    const { now } = await this.see(record);
    if (now !== writing.before) addStep(record, writing.before, writing);
    await this.save(record);
  }

  private async look(record: CheckoutRecord, text: string, vars: Record<string, string>) {
    const about = {
      ...vars,
      KEEP: record.marks.baseline,
      SETTLED: record.settled,
      LAST: record.settled ?? record.steps.at(-1)?.before,
    };
    const [trees = '', contested, unread, ...rest] = await this.store.scan(this.own, text, about);
    const [now = '', baseline = '', missing] = trees.trim().split(' ');
    if (missing && record.place === 'folder') throw noFolder(record.root);
    const sight: Sight = {
      now,
      baseline,
      contested: [...new Set([...record.contested, ...lines(contested).map(pathOf)])],
      unread: lines(unread).map(pathOf),
      missing: Boolean(missing),
    };
    return [sight, ...rest] as const;
  }
}

/** A turn that is under way pauses for the step. */
function addStep(record: CheckoutRecord, now: string, step: NonNullable<CheckoutRecord['writing']>): void {
  const open = record.settled ? undefined : record.steps.at(-1);
  const moment = { at: step.at, marks: { ...record.marks } };
  record.steps.push({ ...step, ...moment });
  if (open) {
    open.after = now;
    record.steps.push({ kind: 'turn', turn: open.turn, before: step.after, ...moment });
  } else record.settled = step.after;
}

/** The editor would offer to overwrite the file with its buffer, or the buffer with the file. Either loses work. */
export async function refuseUnsaved(
  editor: Editor | undefined,
  store: Store,
  scan: Scan,
  trees: [string, string],
): Promise<void> {
  const unsaved = editor?.unsaved(scan.root) ?? [];
  if (!unsaved.length) return;
  const touched = new Set((await store.changes(...trees)).flatMap((change) => [change.path, change.renamedFrom]));
  const path = unsaved.find((candidate) => touched.has(candidate));
  if (path === undefined) return;
  const message = l10n.t('{0} has unsaved changes, so nothing was changed. Save or revert it, and try again.', path);
  throw new CanvasError('unsaved', message, {
    fix: { label: l10n.t('Save All'), command: 'workbench.action.files.saveFiles' },
  });
}

export const noCheckout = () =>
  new CanvasError('no-checkout', l10n.t('The checkpoints of this conversation are gone.'));

export const noFolder = (path: string) => new CanvasError('no-folder', l10n.t('There is no folder {0}.', path));
