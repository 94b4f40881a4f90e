import defaults from '../../config/defaults.json';
import { messageOf } from '../common/errors';
import type { Shell } from '../common/shell';
import type { Checkout } from './checkout';
import { ask, lines, portable, sh } from './git';
import { history } from './lifecycle';
import { hasLanded, recordsFolder, type CheckoutRecord } from './record';
import { storesFolder } from './store/store';

/** A worktree or a sandbox's clone, and what would be lost with it. */
export interface Holding {
  checkout: Checkout;
  /** Files that differ from what has landed. */
  unlanded: number;
  /** Its branch has commits that exist nowhere else. */
  ownCommits: boolean;
  /** Why it could not be checked. That counts as work that has not landed. */
  problem?: string;
}

const DAY_MS = 86_400_000;

export async function checkoutIds(shell: Shell): Promise<string[]> {
  const text = sh`cd "$RECORDS" 2>/dev/null || exit 0; for id in *; do [ ! -f "$id/record.json" ] || echo "$id"; done`;
  return lines((await ask(shell, text, { vars: { RECORDS: portable(shell, recordsFolder(shell)) } }))[0]);
}

export async function holdingOf(checkout: Checkout): Promise<Holding> {
  try {
    const unlanded = (await checkout.unlanded()).length;
    const { ahead, stray } = await history(checkout.ledger, checkout.ledger.record);
    return { checkout, unlanded, ownCommits: ahead || stray !== undefined };
  } catch (error) {
    return { checkout, unlanded: 0, ownCommits: false, problem: messageOf(error) };
  }
}

export async function bytesIn(shell: Shell, folder: string): Promise<number> {
  const [size] = await ask(shell, 'du -sk "$FOLDER" 2>/dev/null | cut -f1', {
    vars: { FOLDER: portable(shell, folder) },
  });
  return Number(size) * 1024;
}

/** Forgets old turns, unless the checkout still has work that waits for review or has not landed. */
export async function dropOldSteps(checkout: Checkout, now: number): Promise<void> {
  const { ledger } = checkout;
  const isRecent = ({ at }: { at: number }) => at > now - defaults.limits.checkpointDays * DAY_MS;
  if ((await ledger.read()).steps.every(isRecent)) return;
  await ledger.change(async (record) => {
    const sight = await ledger.see(record);
    if (record.settled && hasLanded(record, sight.now) && sight.now === sight.baseline)
      record.steps = record.steps.filter(isRecent);
  });
}

/**
 * Nothing refers to a checkpoint but a record, so refs are made only now, when git is about to look for garbage.
 * The grace period covers what other windows write meanwhile, and keeps the last files of a deleted conversation.
 */
const COLLECT = sh`
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_DIR="$STORE"
if ! grep '' >wanted && [ -z "$(find "$STORE" -type f -mtime -"$GRACE" | head -n 1)" ]; then rm -rf "$STORE"; exit; fi
echo "$STORE/scan/index" >>wanted
while IFS= read -r item; do
  case $item in
    */index) if [ -f "$item" ]; then persist cp "$item" index; GIT_INDEX_FILE=$T/index git write-tree; fi ;;
    *) echo "$item" ;;
  esac
done <wanted >found
sort -u found >trees
git for-each-ref --format='%(objectname)' refs/kept | sort >before
{ comm -23 before trees | sed 's|^|delete refs/kept/|'; comm -13 before trees | sed 's|.*|create refs/kept/& &|'; } >changes
[ ! -s changes ] || git update-ref --stdin <changes
[ -s changes ] || [ "$(git count-objects | cut -d' ' -f1)" != 0 ] || exit 0
git -c pack.threads=1 -c repack.writeBitmaps=false gc -q --prune="$GRACE.days.ago"`;

const GRACE_DAYS = 14;

/** `checkouts` must be all that the machine has: what none of them refers to is deleted. */
export async function collectGarbage(shell: Shell, checkouts: readonly Checkout[]): Promise<void> {
  // The folder of a script that ends just then is gone before `find` has looked at it.
  const tidy = sh`find "$SCRATCH" -mindepth 1 -maxdepth 1 -mtime +1 -exec rm -rf {} + || :
cd "$STORES" 2>/dev/null || exit 0; for store in *; do [ ! -f "$store/HEAD" ] || echo "$store"; done`;
  const [stores] = await ask(shell, tidy, { vars: { STORES: portable(shell, storesFolder(shell)) } });
  for (const name of lines(stores)) {
    const path = shell.path.join(storesFolder(shell), name);
    const wanted: string[] = [];
    for (const { ledger } of checkouts.filter((each) => each.ledger.store.path === path)) {
      const indexes = [ledger.own, ledger.users].map(({ memory }) => `${portable(shell, memory)}/index`);
      wanted.push(...treesOf(await ledger.read()), ...indexes);
    }
    const vars = { STORE: portable(shell, path), GRACE: String(GRACE_DAYS) };
    await ask(shell, COLLECT, { vars, input: wanted.map((line) => `${line}\n`).join('') });
  }
}

function treesOf({ marks, settled, steps, writing, landing }: CheckoutRecord): string[] {
  const allMarks = [marks, landing?.marks, ...steps.map((step) => step.marks)];
  const stretches = [...steps, writing, landing?.elsewhere ? undefined : landing];
  return [
    settled,
    ...allMarks.flatMap((each) => [each?.baseline, each?.landed, each?.based]),
    ...stretches.flatMap((each) => [each?.before, each?.after]),
  ].filter((tree) => tree !== undefined);
}
