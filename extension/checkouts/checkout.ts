import type { Mount } from '../backends/backend';
import type { Event } from '../common/events';
import { partsBelow } from '../common/files';
import type { Disposable } from '../common/lifetime';
import type { Shell } from '../common/shell';
import type { Work } from '../common/work';
import type { DiffStat, Place } from '../protocol/conversation';
import { land, ownFolder, seeSaved, undoLanding, update, type Landing, type LandOptions } from './landing';
import type { Cause, Ledger, View } from './ledger';
import { archive, ensurePresent, remove, seePresent } from './lifecycle';
import { hasLanded, type CheckoutRecord } from './record';
import { collectCommits, pull, push, type Pushed } from './repository/branch';
import { commitWork } from './repository/commit';
import { statOf, type FileChange } from './store/diff';
import type { Conflict } from './store/store';
import { destinationAt, landElsewhere } from './transfer';
import { beginTurn, closeStep, openStep, rewind, turnTrees, undo } from './turns';
import { credit, keep, reject, type Selection } from './verdicts';
import { Watcher } from './watcher';

/** Where a conversation's files are, with their checkpoints. A turn is named by any string that is unique to it. */
export class Checkout {
  readonly id: string;
  readonly place: Place;
  readonly shell: Shell;
  /** The user's folder. */
  readonly folder: string;
  /** Where the agent works: the counterpart of `folder`, which may lie below `root`. */
  readonly directory: string;
  readonly root: string;
  readonly branch: string | undefined;
  /** What a container needs to see. */
  readonly mounts: Mount[];
  /** `pending` may have changed: a turn ended, or work was kept, rejected, restored or landed, or is being watched. */
  readonly onDidChange: Event<Cause>;
  private readonly watcher: Watcher;

  constructor(readonly ledger: Ledger) {
    const { id, place, folder, directory, root, branch, repository } = ledger.record;
    this.id = id;
    this.place = place;
    this.shell = ledger.shell;
    this.folder = folder;
    this.directory = directory;
    this.root = root;
    this.branch = branch;
    this.mounts = [{ path: root, readOnly: false }];
    if (place === 'container' && repository) {
      this.mounts.push({ path: this.shell.path.join(repository.gitDir, 'objects'), readOnly: true });
    }
    this.onDidChange = ledger.changed.event;
    this.watcher = new Watcher(ledger);
  }

  /** Reports writes through `onDidChange` while anyone holds the result. */
  watch(): Disposable {
    return this.watcher.hold();
  }

  /** Lists a file that is known to have been written sooner than a scan would. Over a network that would save nothing. */
  async noticeWrite(file: string): Promise<void> {
    const path = this.shell.local && partsBelow(this.root, this.shell.path.resolve(this.directory, file))?.join('/');
    if (path) await this.ledger.glance(path);
  }

  /** Checkpoints before a message is sent, and rebuilds a missing worktree. Gives what the agent should be told. */
  async beginTurn(turn: string): Promise<string | undefined> {
    await this.ledger.editor?.save(this.root);
    const { ledger } = this;
    return ledger.change((record) => beginTurn(ledger, record, turn, () => seePresent(ledger, record)), 'begun');
  }

  /** Checkpoints after the latest turn. Safe to repeat, from any window; with `turn`, even once the next has begun. */
  endTurn(turn?: string): Promise<void> {
    return this.ledger.change(async (record) => {
      if (record.settled || (turn !== undefined && record.steps.at(-1)?.turn !== turn)) return;
      closeStep(record, (await this.ledger.see(record)).now);
    });
  }

  /** A stopped or waiting turn goes on, so what changes from now is the agent's again. */
  resumeTurn(): Promise<void> {
    return this.ledger.change(async (record) => {
      if (!record.settled) return;
      const turn = record.steps.findLast((step) => step.kind === 'turn')?.turn;
      await openStep(this.ledger, record, await seePresent(this.ledger, record), turn);
    });
  }

  /** The user saved a file while the agent worked. That edit is not the agent's. */
  creditUser(path: string, before: Uint8Array, after: Uint8Array): Promise<void> {
    return this.ledger.change((record) => credit(this.ledger, record, path, before, after));
  }

  /** The checkpoints between which a turn's work lies. */
  turnTrees(turn: string): Promise<{ from: string; to: string } | undefined> {
    return turnTrees(this.ledger, turn);
  }

  async turnStat(turn: string): Promise<DiffStat | undefined> {
    const trees = await this.turnTrees(turn);
    return trees && statOf(await this.ledger.store.changes(trees.from, trees.to));
  }

  /** The size of the work that is neither kept, rejected nor landed. */
  async pending(): Promise<DiffStat> {
    return statOf(await this.changes());
  }

  /** `pending`, and whether there is anything to land. */
  async standing({ rescan }: { rescan: boolean }): Promise<{ changes: DiffStat; unlanded: boolean }> {
    const view = (!rescan && this.ledger.latest) || (await this.ledger.view());
    const unlanded = this.place !== 'folder' && (await this.unlanded(view)).length > 0;
    return { changes: statOf(view.changes), unlanded };
  }

  async changes(): Promise<FileChange[]> {
    return (await this.ledger.view()).changes;
  }

  /** What landing would bring, kept or not. */
  async unlanded(view?: View): Promise<FileChange[]> {
    const { record, baseline, now, changes } = view ?? (await this.ledger.view());
    if (hasLanded(record, now)) return [];
    return record.marks.landed === baseline ? changes : this.ledger.store.changes(record.marks.landed, now);
  }

  /** The changes as a unified diff, for another agent to read. */
  async patch(): Promise<string> {
    const { record, baseline, now } = await this.ledger.view();
    return this.ledger.store.patch(this.place === 'folder' ? baseline : record.marks.landed, now);
  }

  keep(selection: Selection): Promise<void> {
    return this.ledger.change((record) => keep(this.ledger, record, selection));
  }

  reject(path: string, hunk?: string): Promise<void> {
    return this.rejectSome({ paths: [path], hunk });
  }

  rejectSome(selection: Selection): Promise<void> {
    return this.rewrite((record) => reject(this.ledger, record, selection));
  }

  undoReject(): Promise<void> {
    return this.rewrite((record) => undo(this.ledger, record, 'reject'));
  }

  /** Puts the files back to just before that turn. In the user's folder, what others changed since then stays. */
  rewind(turn: string, agent: { remembers: boolean } = { remembers: false }): Promise<void> {
    return this.rewrite((record) => rewind(this.ledger, record, turn, agent.remembers));
  }

  undoRewind(since?: number): Promise<void> {
    return this.rewrite((record) => undo(this.ledger, record, 'rewind', since));
  }

  /** As uncommitted changes. If any file conflicts, nothing changes. */
  async land(): Promise<{ conflicts: string[] }> {
    return { conflicts: (await this.landWith({})).conflicts.map(({ path }) => path) };
  }

  landWith(options: LandOptions): Promise<Landing> {
    return this.ledger.change((record) => land(this.ledger, record, options));
  }

  /** `here` is the machine that `landIn` may have been given. */
  undoLand(here = this.shell): Promise<void> {
    return this.ledger.change(async (record) => {
      const folder = record.landing?.elsewhere;
      await undoLanding(this.ledger, record, folder ? await destinationAt(here, folder) : ownFolder(this.ledger));
    });
  }

  /** Brings the work of a remote backend into a copy of the repository on another machine. */
  landIn(shell: Shell, folder: string, options: LandOptions = {}): Promise<Landing> {
    return this.ledger.change((record) => landElsewhere(this.ledger, record, { shell, folder }, options));
  }

  /** Merges in what is new in its base, or in the user's folder, and marks conflicts in the checkout. */
  update(from: 'base' | 'folder' = 'base'): Promise<Conflict[]> {
    return this.ledger.change((record) => update(this.ledger, record, from === 'folder'));
  }

  /** The paths on which landing both would conflict. */
  async conflictsWith(other: Checkout): Promise<string[]> {
    const { store } = this.ledger;
    if (other.shell !== this.shell || other.ledger.store.path !== store.path) return [];
    const [mine, theirs] = await Promise.all([this.ledger.view(), other.ledger.view()]);
    const base = mine.record.marks.landed;
    // The other's work alone, as if it had started where this one did.
    const work = await store.blend(theirs.record.marks.landed, theirs.now, base);
    return (await store.merge(base, mine.now, work)).conflicts.map(({ path }) => path);
  }

  /** Commits the agent's work on the checkout's branch. Gives the commit, unless there was nothing to commit. */
  async commit(message: string): Promise<string | undefined> {
    if (this.place === 'folder') return (await this.landWith({ message })).commit;
    return this.ledger.change(async (record) =>
      commitWork(this.ledger, record, await seeSaved(this.ledger, record), message),
    );
  }

  /** Commits and pushes the work of a worktree or a sandbox, for a pull request. */
  publish(message: string, work?: Work): Promise<Pushed> {
    return this.ledger.change(async (record) => {
      const now = await seeSaved(this.ledger, record);
      await commitWork(this.ledger, record, now, message);
      const pushed = await push(this.ledger, record, work?.signal);
      record.published = record.marks.baseline = now;
      return pushed;
    });
  }

  async push(work?: Work): Promise<Pushed> {
    return push(this.ledger, await this.ledger.read(), work?.signal);
  }

  pull(work?: Work): Promise<void> {
    return this.rewrite((record) => pull(this.ledger, record, work?.signal));
  }

  /** Brings the commits made in a sandbox to `branch`. `inside` is the container; other places need nothing. */
  async collectCommits(inside: Shell): Promise<void> {
    // The shell of a remote server is outside its containers.
    if (this.place !== 'container' || !this.shell.local) return;
    await this.ledger.exclusively((record) => collectCommits(this.ledger, record, inside));
  }

  /** Frees a worktree's disk; `restore` brings it back. */
  archive(): Promise<void> {
    return this.ledger.change((record) => archive(this.ledger, record));
  }

  restore(work?: Work): Promise<void> {
    return this.ledger.change((record) => ensurePresent(this.ledger, record, work));
  }

  /** Work that never landed stays on the branch that is returned. The user's own folder is never touched. */
  remove(): Promise<{ keptOn?: string }> {
    return this.ledger.exclusively((record) => remove(this.ledger, record));
  }

  private rewrite(action: (record: CheckoutRecord) => Promise<void>): Promise<void> {
    return this.ledger.change(async (record) => {
      await ensurePresent(this.ledger, record);
      await action(record);
    });
  }
}
