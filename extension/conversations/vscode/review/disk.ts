import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Backend } from '../../../backends/backend';
import type { Backends } from '../../../backends/backends';
import type { Checkouts } from '../../../checkouts/checkouts';
import { bytesIn, type Holding } from '../../../checkouts/housekeeping';
import { storesFolder } from '../../../checkouts/store/store';
import type { Disposable } from '../../../common/lifetime';
import { inBackground } from '../../../common/log';
import { withProgress } from '../../../common/vscode/commands';
import { isActive } from '../../../protocol/stages';
import type { Conversations } from '../../conversations';
import { busy, tell } from './notices';

export interface Owners {
  backends: Backends;
  checkouts: Checkouts;
  conversations: Conversations;
}

const PRUNED_AT = 'review.prunedAt';
const LOOK_EVERY_MS = 30 * 60_000;
const PRUNE_EVERY_MS = 24 * 60 * 60_000;

/** Backends that share a machine share its checkouts. None is started for this. */
async function machines(backends: Backends) {
  const reachable = backends.all().filter((backend) => backend === backends.managed || backend.server);
  const all = await Promise.all(reachable.map(async (backend) => ({ backend, shell: await backend.shell() })));
  return all.filter(({ shell }, position) => all.findIndex((other) => other.shell === shell) === position);
}

async function prune({ backends, checkouts }: Owners): Promise<void> {
  for (const { shell } of await machines(backends)) await checkouts.prune(shell);
}

export function pruneDaily(owners: Owners, memory: vscode.Memento): Disposable {
  const timer = setInterval(() => {
    if (Date.now() - memory.get(PRUNED_AT, 0) < PRUNE_EVERY_MS) return;
    inBackground(
      'Pruning checkpoints',
      memory.update(PRUNED_AT, Date.now()).then(() => prune(owners)),
    );
  }, LOOK_EVERY_MS);
  return { dispose: () => clearInterval(timer) };
}

/** Lists worktrees by size, with those that have landed ticked. Clearing one archives it, so it can be restored. */
export async function showDiskUse(owners: Owners): Promise<void> {
  const { backends, checkouts, conversations } = owners;
  await conversations.loaded;
  let checkpoints = 0;
  const items: Awaited<ReturnType<typeof itemOf>>[] = [];
  await withProgress(l10n.t('Measuring disk use'), async ({ signal }) => {
    for (const { backend, shell } of await machines(backends)) {
      checkpoints += await bytesIn(shell, storesFolder(shell));
      for (const holding of await checkouts.holdings(shell)) {
        signal.throwIfAborted();
        if (!holding.checkout.ledger.record.archived) items.push(await itemOf(conversations, backend, holding));
      }
    }
  });
  const total = (some: typeof items) => size(some.reduce((sum, { bytes }) => sum + bytes, 0));
  const title = l10n.t('Worktrees use {0}, and checkpoints {1}', total(items), size(checkpoints));
  const offered = items.filter(({ working }) => !working).toSorted((a, b) => b.bytes - a.bytes);
  if (!offered.length) return tell(`${title}.`);
  const placeHolder = l10n.t('Tick those to archive. Only ignored files are lost.');
  const picked = await vscode.window.showQuickPick(offered, { title, placeHolder, canPickMany: true });
  if (!picked) return;
  await busy(l10n.t('Freeing disk space'), async () => {
    for (const { checkout, users } of picked) {
      for (const { id } of users) await conversations.get(id).mark({ archived: true });
      if (!users.length) await checkout.archive();
    }
    await prune(owners);
  });
  tell(l10n.t('Freed {0}.', total(picked)));
}

async function itemOf(conversations: Conversations, backend: Backend, { checkout, unlanded, problem }: Holding) {
  const users = conversations.summaries().filter((summary) => summary.checkout === checkout.id);
  const bytes = await bytesIn(checkout.shell, checkout.root);
  const state = problem ?? (unlanded ? l10n.t('Has work that has not landed') : l10n.t('Landed'));
  return {
    checkout,
    users,
    bytes,
    working: users.some(({ status }) => isActive(status)),
    label: users[0]?.title ?? checkout.ledger.record.title,
    description: `${size(bytes)} · ${state}`,
    detail: checkout.shell.local ? checkout.root : l10n.t('{0} on {1}', checkout.root, backend.name),
    picked: !unlanded && !problem,
  };
}

function size(bytes: number): string {
  const [unit, scale] = bytes >= 1e9 ? ['gigabyte', 1e9] : bytes >= 1e6 ? ['megabyte', 1e6] : ['kilobyte', 1e3];
  return (bytes / scale).toLocaleString(vscode.env.language, { style: 'unit', unit, maximumSignificantDigits: 3 });
}
