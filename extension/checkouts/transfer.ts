import type { Shell } from '../common/shell';
import { sharedScan } from './create';
import { sh } from './git';
import { markLanded, mergeInto, seeSaved, type Landing, type LandOptions } from './landing';
import { refuseUnsaved, type Ledger } from './ledger';
import type { CheckoutRecord } from './record';
import { locate } from './repository/locate';

/** Two trees that hold only the changed files, so the size of the repository does not matter. */
const PACK = sh`
g none diff-tree -r "$FROM" "$TO" >raw
for side in old new; do "$side"_side raw | g "$side" update-index --index-info; g "$side" write-tree; done >trees
cat trees; part
g none pack-objects -q --revs --stdout <trees`;

/** Lands a checkout's work in a folder of another machine: the user's own copy of the repository. */
export async function landElsewhere(
  ledger: Ledger,
  record: CheckoutRecord,
  to: { shell: Shell; folder: string },
  options: LandOptions,
): Promise<Landing> {
  const [store, scan] = await sharedScan(to.shell, await locate(to.shell, to.folder));
  const now = await seeSaved(ledger, record);
  const [trees = '', pack = ''] = await ledger.store.run(PACK, { FROM: record.marks.landed, TO: now });
  await store.run('g none unpack-objects -q --strict', {}, { input: Buffer.from(pack, 'latin1') });
  const [base = '', work = ''] = trees.split('\n');
  const prepare = (present: string, target: string) => refuseUnsaved(ledger.editor, store, scan, [present, target]);
  const conflicts = await mergeInto({ store, scan, prepare }, base, work, options);
  if (!conflicts.length || options.markConflicts) markLanded(record, now);
  return { conflicts, store, root: scan.root };
}
