import * as l10n from '@vscode/l10n';
import type { Backend, Server, SessionFrame } from '../backends/backend';
import { coalesce } from '../common/coalesce';
import { CanvasError } from '../common/errors';
import { Emitter, until } from '../common/events';
import { Lifetime, type Disposable } from '../common/lifetime';
import { inBackground } from '../common/log';
import type { Row } from '../protocol/rows';
import { isActive } from '../protocol/stages';
import { unsaid } from './acp/draft';
import { statusIn, staysUnlogged } from './lapse';
import type { Library } from './library/library';
import { statusOf } from './listing';
import { fold, type FoldRules } from './rows/fold';
import { foldStatus } from './rows/status';
import { Transcript, type RowChange } from './rows/transcript';
import { StoredLog } from './stored-log';

/** Rows kept in memory: more than any step of an agent leaves open. */
const TAIL = 200;
const SAVE_DELAY_MS = 200;
/** Stored events that are folded in one task. */
const BATCH = 200;

export const closed = () => new CanvasError('closed', l10n.t('The conversation was closed.'));

export interface FeedSource {
  id: string;
  backend: Backend;
  rules: FoldRules;
  /** Without one, every row stays in memory. */
  library?: Library;
}

/** A conversation's log as it grows: the library's rows at once, then the server's events from where those end. */
export class Feed implements Disposable {
  private readonly changes = new Emitter();
  /** Its state changed while it is live, or it became or ceased to be live. */
  readonly onDidChange = this.changes.event;
  private readonly rowChanges = new Emitter<RowChange>();
  readonly onDidChangeRows = this.rowChanges.event;

  transcript = new Transcript();
  /** Resolves once `transcript` holds what the library has. */
  loaded!: Promise<void>;
  /** Whether all of the log has been folded, and more will come as it happens. */
  live = false;
  /** A run has been asked for, and does not show yet. */
  awaitsRun = false;
  /** The status is the server's word, since its log lacks the end of the run. */
  lapsed = false;
  /** Why nothing more will come. */
  private ended?: CanvasError;
  private session = new Lifetime();
  private socket?: { server: Server } & Disposable;
  private drops = 0;
  /** Rows changed while nobody was told: a replay ends in one reset, not in a change for each event. */
  private missed = false;
  private attempt = 0;
  private readonly unsaved = new Map<number, Row>();
  private savedSeq = -1;
  private saveTimer?: NodeJS.Timeout;
  /** Nobody has asked for what is yet to happen, so the stored log will do, and the server is left alone. */
  private passive = true;
  private isLoading = true;

  constructor(private source: FeedSource) {
    this.restart();
  }

  /** Folds again from the library, as after a rewind. */
  restart(rules = this.source.rules): void {
    this.session.dispose();
    const session = (this.session = new Lifetime());
    this.source = { ...this.source, rules };
    this.hangUp();
    this.unsaved.clear();
    // A save that is still due must not store the old state without its rows.
    this.savedSeq = this.transcript.state.seq;
    this.isLoading = true;
    this.loaded = this.load(session, this.loaded !== undefined);
    inBackground('Reading the library', this.loaded);
  }

  /** From now on it follows the server. */
  connect(): void {
    if (!this.passive) return;
    this.passive = false;
    if (this.isLoading) return;
    this.hangUp();
    this.dial();
  }

  /** Resolves once all that the server has logged by now is folded. It fails if the connection does. */
  async sync(server: Server): Promise<void> {
    if (this.passive) await this.loaded;
    if (this.passive) return;
    const [count] = await Promise.all([server.client.conversations.getEventCount(this.source.id), this.loaded]);
    await this.reach(() => this.live && this.transcript.state.seq >= count - 1);
  }

  /** Waits for something to show in the log. It fails when the connection drops meanwhile, as it may then never show. */
  async reach(isMet: () => boolean): Promise<void> {
    const { drops } = this;
    await until(this.onDidChange, () => isMet() || this.drops !== drops || this.ended !== undefined);
    if (isMet()) return;
    throw (
      this.ended ?? new CanvasError('unreachable', l10n.t('The connection to {0} was lost.', this.source.backend.name))
    );
  }

  readonly save = coalesce('Saving to the library', async () => {
    const { id, library, rules } = this.source;
    const { transcript, savedSeq: since } = this;
    const { total, state } = transcript;
    if (!library || state.seq === since) return;
    const rows = [...this.unsaved];
    this.unsaved.clear();
    this.savedSeq = state.seq;
    const joined = await library.store.save(id, { dropped: rules.dropped, since, state, rows });
    if (transcript !== this.transcript || this.ended) return;
    if (joined) transcript.forgetBefore(total - TAIL);
    else this.restart();
  });

  dispose(): void {
    this.ended ??= closed();
    clearTimeout(this.saveTimer);
    void this.save();
    this.session.dispose();
    this.hangUp();
  }

  private async load(session: Lifetime, restarted: boolean): Promise<void> {
    const { id, backend, library, rules } = this.source;
    const snapshot = await library?.store.load(id, rules.dropped, TAIL);
    if (session !== this.session || this.ended) return;
    this.transcript = new Transcript(snapshot?.state, snapshot?.first, snapshot?.rows);
    this.savedSeq = this.transcript.state.seq;
    session.add(
      this.transcript.onDidChange((change) => {
        if (change.kind === 'put') this.unsaved.set(change.position, change.row);
        if (this.live) this.rowChanges.fire(change);
        else this.missed = true;
      }),
    );
    const isWhole = this.passive && (await this.foldStored(session));
    if (session !== this.session || this.ended) return;
    // A log that ends mid-run may have been cut off by a crash, which only the server can tell.
    this.passive &&= isWhole && !isActive(statusOf(this.transcript.state.execution));
    this.isLoading = false;
    session.add(backend.onDidChange(() => this.dial()));
    this.dial();
    this.missed = restarted;
    this.setLive(this.passive);
  }

  /** False if the stored log could not be read to its end. */
  private async foldStored(session: Lifetime): Promise<boolean> {
    const { id, backend, rules } = this.source;
    const stored = await StoredLog.of(backend, id);
    if (!stored) return false;
    for (let next = this.transcript.state.seq + 1; next < stored.length; next += BATCH) {
      const events = await stored.slice(next, next + BATCH);
      if (!events || session !== this.session || this.ended) return false;
      for (const [index, event] of events.entries()) fold(this.transcript, next + index, event, rules);
      await this.save();
    }
    return true;
  }

  private dial(): void {
    const { id, backend } = this.source;
    const { server } = backend;
    if (this.passive || server === this.socket?.server) return;
    if (this.socket) this.drops++;
    this.hangUp();
    if (!server) return;
    const following = server.follow(id, this.transcript.state.seq, (frame) => this.receive(frame));
    this.socket = { server, dispose: () => following.dispose() };
  }

  private hangUp(): void {
    this.socket?.dispose();
    this.socket = undefined;
    this.setLive(false);
  }

  private setLive(live: boolean): void {
    // Deltas are never replayed, so a draft that spans a gap would have words missing.
    if (!live) this.transcript.draft = undefined;
    this.live = live;
    if (live && this.missed) this.rowChanges.fire({ kind: 'reset' });
    this.missed &&= !live;
    this.changes.fire();
  }

  private receive(frame: SessionFrame): void {
    const { transcript } = this;
    switch (frame.type) {
      case 'durable':
        this.lapsed = false;
        fold(transcript, frame.seq, frame.event, this.source.rules);
        this.saveTimer ??= setTimeout(() => {
          this.saveTimer = undefined;
          void this.save();
        }, SAVE_DELAY_MS);
        if (this.live) this.changes.fire();
        return;
      case 'delta': {
        const { draft } = transcript;
        const goesOn = draft?.id === frame.item_id && frame.attempt === this.attempt;
        const before = goesOn ? draft : { id: frame.item_id, text: '', reasoning: '' };
        this.attempt = frame.attempt;
        const added = frame.kind === 'text' ? unsaid(transcript, frame.content) : frame.content;
        transcript.draft = { ...before, [frame.kind]: before[frame.kind] + added };
        if (this.live && !before[frame.kind]) this.changes.fire();
        return;
      }
      case 'item_aborted':
        if (transcript.draft?.id === frame.item_id) transcript.draft = undefined;
        return;
      case 'caught_up':
        return this.setLive(true);
      case 'gone':
        this.ended = new CanvasError('deleted', l10n.t('This conversation has been deleted.'));
        return this.setLive(false);
      case 'disconnected':
        this.drops++;
        return this.setLive(false);
      case 'transient':
        return inBackground('Checking the status', this.compare(statusIn(frame.event)));
    }
  }

  private async compare(status?: string): Promise<void> {
    const { transcript, socket } = this;
    const { seq, execution } = transcript.state;
    if (!socket || !status || status === 'running') return;
    const differs = isActive(statusOf(execution)) ? status !== execution : this.awaitsRun && status === 'error';
    if (!differs || !(await staysUnlogged(socket.server, this.source.id, seq, status))) return;
    if (socket !== this.socket || transcript.state.seq !== seq) return;
    foldStatus(status, transcript);
    this.lapsed = true;
    this.changes.fire();
  }
}
