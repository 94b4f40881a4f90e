import type { Shell } from '../common/shell';
import { sharedScan } from './create';
import { sh } from './git';
import { markLanded, mergeUndoably, seeSaved, type Destination, type Landing, type LandOptions } from './landing';
import type { Ledger } from './ledger';
import type { CheckoutRecord } from './record';
import { locate } from './repository/locate';

/** Two trees that hold only the changed files, so the size of the repository does not matter. */
const PACK = sh`
g none diff-tree -r "$FROM" "$TO" >raw
for side in old new; do "$side"_side raw | g "$side" update-index --index-info; g "$side" write-tree; done >trees
cat trees; part
g none pack-objects -q --revs --stdout <trees`;

export async function destinationAt(shell: Shell, folder: string): Promise<Destination> {
  const [store, scan] = sharedScan(shell, await locate(shell, folder));
  await store.create();
  return { store, scan, elsewhere: folder };
}

/** Lands a checkout's work in a folder of another machine: the user's own copy of the repository. */
export async function landElsewhere(
  ledger: Ledger,
  record: CheckoutRecord,
  to: { shell: Shell; folder: string },
  options: LandOptions,
): Promise<Landing> {
  const destination = await destinationAt(to.shell, to.folder);
  const { store, scan } = destination;
  const now = await seeSaved(ledger, record);
  const [trees = '', pack = ''] = await ledger.store.run(PACK, { FROM: record.marks.landed, TO: now });
  await store.run('g none unpack-objects -q --strict', {}, { input: Buffer.from(pack, 'latin1') });
  const [base = '', work = ''] = trees.split('\n');
  const conflicts = await mergeUndoably(ledger, record, destination, [base, work], options);
  if (!conflicts.length || options.markConflicts) markLanded(record, now);
  return { conflicts, store, root: scan.root };
}
