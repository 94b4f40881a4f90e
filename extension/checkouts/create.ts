import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import { log } from '../common/log';
import type { Shell } from '../common/shell';
import type { Work } from '../common/work';
import type { Place } from '../protocol/conversation';
import type { Checkout } from './checkout';
import type { Editor } from './editor';
import { portable, sh } from './git';
import { Ledger } from './ledger';
import { raise } from './lifecycle';
import type { CheckoutRecord, Marks, Step } from './record';
import { requireRepository } from './repository/commit';
import { resolveRef, type Location } from './repository/locate';
import { demolish, treeOfCommit } from './repository/worktree';
import { digest } from './store/diff';
import { CREATE, Store, type Scan } from './store/store';
import { positionOf } from './turns';

export interface CheckoutRequest {
  id: string;
  folder: string;
  place: Place;
  /** Gives the branch its name. */
  title: string;
  /** A ref, or another checkout as it was before a turn. By default, the folder with its uncommitted work. */
  base?: string | { checkout: Checkout; turn?: string };
}

/** A scan of a folder that all its checkouts start from, so that only the first reads every file. */
export function sharedScan(shell: Shell, { source, repository }: Location): [Store, Scan] {
  const store = new Store(shell, source);
  const memory = shell.path.join(store.path, 'scan');
  return [store, { root: source, memory, excludes: repository?.excludes, index: repository?.index }];
}

const FIRST_SNAPSHOT = sh`${CREATE}
RECHECK=rules; snapshot
(umask 077; mkdir -p "$COPY")
for file in index modes tracked; do [ ! -f "$SCAN/$file" ] || persist cp -p "$SCAN/$file" "$COPY"; done
printf %s "$now"`;

export async function createLedger(
  shell: Shell,
  request: CheckoutRequest,
  location: Location,
  editor?: Editor,
  work?: Work,
) {
  const record = plan(shell, request, location);
  const ledger = new Ledger(shell, record, editor);
  const { base } = request;
  if (base && record.place === 'folder') {
    if (typeof base === 'string') requireRepository(record);
    throw new CanvasError('no-base', l10n.t('Only a worktree or a container can start from another ref or turn.'));
  }
  if (typeof base === 'string' && base) {
    requireRepository(record);
    record.marks.baseCommit = await resolveRef(shell, record.source, base);
    record.base = base.trim();
  }

  work?.report?.(l10n.t('Taking a checkpoint'));
  await editor?.save(record.source);
  const [store, scan] = sharedScan(shell, location);
  try {
    const vars = { COPY: portable(shell, ledger.users.memory) };
    let tree = (await store.scan(scan, FIRST_SNAPSHOT, vars, { signal: work?.signal }))[0]!;
    if (record.base) tree = await treeOfCommit(ledger, record.marks.baseCommit!, work);
    record.marks = startingAt(tree, record.marks);
    if (typeof base === 'object') tree = await inherit(record, base.checkout, base.turn);
    record.settled = tree;
    if (record.place !== 'folder') await raise(ledger, record, tree, work);
    await ledger.save(record);
    return ledger;
  } catch (error) {
    if (record.place !== 'folder') {
      await demolish(ledger, record, true).catch((cause: unknown) =>
        log.warn(`Could not remove ${record.root}`, cause),
      );
    }
    await shell.remove(ledger.folder);
    throw error;
  }
}

function plan(
  shell: Shell,
  { id, folder, title, base, ...request }: CheckoutRequest,
  location: Location,
): CheckoutRecord {
  const { source, prefix, repository, head } = location;
  const place = request.place === 'worktree' && !repository && typeof base !== 'object' ? 'folder' : request.place;
  const name = `${slug(title)}-${digest(id).slice(0, 6)}`;
  const root =
    place === 'folder' ? source : shell.path.join(shell.home, 'worktrees', slug(shell.path.basename(source)), name);
  return {
    id,
    title,
    place,
    folder,
    source,
    repository,
    root,
    directory: place === 'folder' ? folder : shell.path.resolve(root, prefix),
    index: place === 'folder' ? repository?.index : undefined,
    branch: place === 'folder' ? location.branch : repository && `agent-canvas/${name}`,
    marks: { baseline: '', landed: '', based: '', baseCommit: head },
    steps: [],
    notes: [],
    editedByUser: [],
    contested: [],
    splits: [],
  };
}

const startingAt = (tree: string, { baseCommit }: Marks): Marks => ({
  baseline: tree,
  landed: tree,
  based: tree,
  baseCommit,
});

/** Takes over another checkout's history up to a turn, and gives its files at that point. */
async function inherit(record: CheckoutRecord, { ledger }: Checkout, turn?: string): Promise<string> {
  const { record: other, now, baseline } = await ledger.view();
  const position = turn === undefined ? other.steps.length : positionOf(other, turn);
  const { before, marks } = other.steps[position] ?? { before: now, marks: { ...other.marks, baseline } };
  // What was done in the user's folder is there already, and has nothing to land.
  const marksOf = (step: Pick<Step, 'before' | 'marks'>) =>
    other.place === 'folder' ? startingAt(step.before, step.marks) : { ...step.marks };
  record.steps = other.steps
    .slice(0, position)
    .filter(({ kind }) => kind === 'turn')
    .map((step) => ({ ...step, after: step.after ?? now, marks: marksOf(step) }));
  record.marks = marksOf({ before, marks });
  record.base = other.base;
  return before;
}

/** The first words of a title, in letters that suit any file system and any host of repositories. */
function slug(text: string): string {
  const words = text
    .normalize('NFKD')
    .replaceAll(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['task'];
  return words.slice(0, 5).join('-').slice(0, 40).replace(/-$/, '');
}
