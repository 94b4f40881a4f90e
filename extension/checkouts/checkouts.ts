import pLimit from 'p-limit';
import { log } from '../common/log';
import { OnceEach } from '../common/once-each';
import type { Shell } from '../common/shell';
import type { Work } from '../common/work';
import { Checkout } from './checkout';
import { createLedger, sharedScan, type CheckoutRequest } from './create';
import type { Editor } from './editor';
import { checkoutIds, collectGarbage, dropOldSteps, holdingOf, type Holding } from './housekeeping';
import { Ledger, noCheckout } from './ledger';
import { recordFile, withRecord, type CheckoutRecord } from './record';
import { locate } from './repository/locate';

export type { CheckoutRequest };

export class Checkouts {
  private readonly opened = new OnceEach<Checkout>();
  private readonly warming = new Map<string, Promise<unknown>>();

  /** Without an editor, as in the automation runner, nothing is asked and files are polled. */
  constructor(private readonly editor?: Editor) {}

  /** Starts a folder's first checkpoint early, while the user types. */
  warm(shell: Shell, folder: string): void {
    const key = `${shell.home}\0${folder}`;
    if (this.warming.has(key)) return;
    const scanning = (async () => {
      const [store, scan] = sharedScan(shell, await locate(shell, folder));
      await store.create();
      await store.snapshot(scan);
    })();
    const ended = scanning.catch((error: unknown) => log.debug(`Could not checkpoint ${folder} early`, error));
    this.warming.set(
      key,
      ended.finally(() => this.warming.delete(key)),
    );
  }

  /** A folder that is no repository works as place `folder`, and is not made one. For a container, it is copied. */
  async create(shell: Shell, request: CheckoutRequest, work?: Work): Promise<Checkout> {
    const { id, folder } = request;
    const locating = Promise.all([locate(shell, folder), this.warming.get(`${shell.home}\0${folder}`)]);
    // Its failure is met under the lock, which is taken meanwhile.
    locating.catch(() => {});
    const record = await withRecord(shell, id, async (existing) => {
      const [location] = await locating;
      return existing ?? (await createLedger(shell, request, location, this.editor, work)).record;
    });
    return this.opened.get(shell, { key: id }, () => this.load(shell, id, record));
  }

  /** The same object for the same id. */
  open(shell: Shell, id: string): Promise<Checkout> {
    return this.opened.get(shell, { key: id }, () => this.load(shell, id));
  }

  /** Every checkout of a machine. A record that cannot be read is an error, so that nothing of it is taken for garbage. */
  async all(shell: Shell): Promise<Checkout[]> {
    return Promise.all((await checkoutIds(shell)).map((id) => this.open(shell, id)));
  }

  /** A machine's worktrees and clones, each with the work that it alone holds. */
  async holdings(shell: Shell): Promise<Holding[]> {
    const separate = (await this.all(shell)).filter(({ place }) => place !== 'folder');
    return pLimit(2).map(separate, holdingOf);
  }

  /** What removing all that we keep on a machine would lose. */
  async unlandedWork(shell: Shell): Promise<Holding[]> {
    return (await this.holdings(shell)).filter(
      ({ unlanded, ownCommits, problem }) => unlanded || ownCommits || problem,
    );
  }

  /** Drops old checkpoints of work that is settled, and frees their space. */
  async prune(shell: Shell, now = Date.now()): Promise<void> {
    for (const checkout of await this.all(shell)) {
      await dropOldSteps(checkout, now).catch((error: unknown) => log.warn(`Could not prune ${checkout.root}`, error));
    }
    await collectGarbage(shell, await this.all(shell));
  }

  private async load(shell: Shell, id: string, known?: CheckoutRecord): Promise<Checkout> {
    const record = known ?? (await recordFile(shell, id).read());
    if (!record) throw noCheckout();
    return new Checkout(new Ledger(shell, record, this.editor));
  }
}
