import type { Checkout } from '../../checkouts/checkout';
import { statOf, type FileChange } from '../../checkouts/store/diff';
import { Lifetime } from '../../common/lifetime';
import type { ChangedFile } from '../../protocol/chat';
import type { DiffStat } from '../../protocol/conversation';

const SHOWN = 50;

const versionOf = ({ path, after }: FileChange) => `${after?.blob} ${path}`;

/** Tells a page which files wait for review, with those that changed last on top. */
export class ChangedFiles extends Lifetime {
  private listed: FileChange[] = [];
  private ended = false;

  constructor(private readonly send: (files: ChangedFile[], stat: DiffStat) => void) {
    super();
    this.add({ dispose: () => (this.ended = true) });
  }

  async follow(checkout: Checkout): Promise<void> {
    if (this.ended) return;
    const { ledger } = checkout;
    this.add(checkout.watch());
    const take = () => this.take(ledger.listed);
    this.add(ledger.viewed.event(take));
    this.add(ledger.glanced.event(take));
    if (ledger.latest) take();
    await ledger.view();
  }

  private take(changes: FileChange[]): void {
    const places = new Map(this.listed.map((change, place) => [versionOf(change), place]));
    const placeOf = (change: FileChange) => places.get(versionOf(change)) ?? -1;
    this.listed = changes.toSorted((a, b) => placeOf(a) - placeOf(b));
    const files = this.listed
      .slice(0, SHOWN)
      .map(({ path, added, removed, after }) => ({ path, added, removed, deleted: !after }));
    this.send(files, statOf(changes));
  }
}
