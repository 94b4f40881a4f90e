import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Checkout } from '../checkouts/checkout';
import { coalesce } from '../common/coalesce';
import { Lifetime, type Disposable } from '../common/lifetime';
import { inBackground } from '../common/log';
import { isActive } from '../protocol/stages';
import type { FoldState } from './rows/transcript';
import { hasWork, isRunning, type Runs } from './runs';
import type { Session } from './session';

const RETRY_MS = Array.from({ length: 12 }, (_, failures) => 250 * 2 ** failures);

/** What a conversation needs done as it goes, whether or not anyone looks at it. */
export class Upkeep implements Disposable {
  private following?: Lifetime;
  private heard?: { checkout: Checkout; subscription: Disposable };
  /** What the outbox was last worked off against. */
  private pumpedAt = '';
  /** The change of status whose checkpoint has been tried on this connection. */
  private triedSeq?: number;
  private failures = 0;
  private retry?: Lifetime;
  private capping = false;
  private rescan = false;

  constructor(
    private readonly session: Session,
    private readonly runs: Runs,
  ) {}

  /** Called at every change. */
  review(): void {
    const { session } = this;
    const { status, cost = 0, spendingCap = Infinity } = session.listing.summary;
    this.follow(isActive(status));
    const state = session.feed?.live ? session.feed.transcript.state : undefined;
    const { contents } = session.outbox;
    const moment =
      state && hasWork(contents)
        ? `${state.executionSeq} ${state.execution} ${contents.queue.map(({ id }) => id).join()}`
        : '';
    if (moment && moment !== this.pumpedAt && !session.around.sendsNothing) void this.runs.pump();
    this.pumpedAt = moment;
    if (!state) {
      this.triedSeq = undefined;
      return;
    }

    if (this.due !== undefined && this.due !== this.triedSeq) void this.checkpoint();
    const overCap = state.execution === 'running' && cost >= spendingCap;
    if (overCap && !this.capping) {
      inBackground('Stopping at the cap', this.runs.stop(l10n.t('Held back, because the spending cap was reached.')));
    }
    this.capping = overCap;
  }

  /** Takes the checkpoint that the latest change of status calls for, if it is still due. */
  readonly checkpoint = coalesce('A checkpoint', async () => {
    const { session } = this;
    const executionSeq = this.due;
    if (executionSeq === undefined) return;
    if (executionSeq !== this.triedSeq) this.failures = 0;
    this.triedSeq = executionSeq;
    await this.take({ ...session.feed!.transcript.state, executionSeq }).catch((error: unknown) => {
      this.tryLater();
      throw error;
    });
    session.adopt({ ...session.listing, checkpointedSeq: executionSeq });
  });

  /** The checkout, whose changes from now on reach the summary. */
  async checkout() {
    const checkout = await this.session.checkout();
    // A remote backend that has reconnected has a new object for it.
    if (checkout && checkout !== this.heard?.checkout) {
      this.heard?.subscription.dispose();
      this.heard = {
        checkout,
        subscription: checkout.onDidChange((cause) => (cause === 'saved' ? this.measure() : this.count())),
      };
    }
    return checkout;
  }

  dispose(): void {
    this.follow(false);
    this.retry?.dispose();
    this.heard?.subscription.dispose();
  }

  /** The place in the log of a change of status that has had no checkpoint. Those that have none of their own lie between two. */
  private get due(): number | undefined {
    const { feed, listing } = this.session;
    if (!feed?.live) return undefined;
    const { executionSeq, goal } = feed.transcript.state;
    const place = executionSeq + (feed.lapsed ? 0.5 : 0) - (goal === 'running' ? 0.25 : 0);
    return place === listing.checkpointedSeq ? undefined : place;
  }

  /** Until a turn has its closing checkpoint, the user's edits count as the agent's. */
  private tryLater(): void {
    this.retry?.dispose();
    const delayMs = RETRY_MS[this.failures++];
    if (delayMs === undefined || this.session.disposed) return;
    const timer = setTimeout(() => void this.checkpoint().then(() => retry.dispose()), delayMs).unref();
    const retry = (this.retry = new Lifetime(this.session.hold(), { dispose: () => clearTimeout(timer) }));
  }

  private async take(state: FoldState): Promise<void> {
    const { session } = this;
    const { outbox } = session;
    const [checkout, { begun = 0, runAfter = -Infinity }] = await Promise.all([this.checkout(), outbox.read()]);
    if (!checkout) return;
    // A goal's next round waits for no checkpoint, so nothing between two rounds may count as the user's.
    if (isRunning(state)) {
      if (state.messages <= begun) return;
      // The message did not come from us: it is a goal's next round, or another client's.
      await checkout.beginTurn(session.turnKey(state.messages));
      await outbox.update((contents) => (contents.begun = Math.max(state.messages, contents.begun ?? 0)));
    } else if (state.executionSeq > runAfter && state.messages > 0) {
      await checkout.endTurn(session.turnKey(Math.min(begun || Infinity, state.messages)));
      const { server } = session.backend;
      if (server) await checkout.collectCommits(server.shell);
      await this.count();
    }
  }

  private async seeEdit(path: string | undefined): Promise<void> {
    const checkout = await this.checkout();
    await Promise.all([path && checkout?.noticeWrite(path), this.measure()]);
  }

  private measure(): Promise<void> {
    this.rescan = true;
    return this.count();
  }

  private readonly count = coalesce('Counting changes', async () => {
    const { rescan } = this;
    this.rescan = false;
    const standing = await (await this.checkout())?.standing({ rescan });
    const { outbox } = this.session;
    const { changes, unlanded } = outbox.contents;
    if (standing && !isDeepStrictEqual(standing, { changes, unlanded }))
      await outbox.update((contents) => Object.assign(contents, standing));
  });

  private follow(wanted: boolean): void {
    if (wanted === !!this.following) return;
    this.following?.dispose();
    this.following = undefined;
    if (!wanted) return;
    const following = (this.following = new Lifetime());
    following.add(this.session.hold());
    // A new worktree's first edit can come before the editor has begun to watch it.
    following.add(
      this.session.onDidChangeRows((change) => {
        const row = change.kind === 'put' ? change.row : undefined;
        if (row?.kind === 'tool' && row.tool === 'edit' && row.state === 'done')
          inBackground('Listing an edit', this.seeEdit(row.path));
      }),
    );
    const watching = this.checkout().then(
      (checkout) => checkout && following === this.following && following.add(checkout.watch()),
    );
    inBackground('Watching the checkout', watching);
  }
}
