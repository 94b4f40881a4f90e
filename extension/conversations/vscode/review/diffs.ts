import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { isRegular, type Entry, type FileChange } from '../../../checkouts/store/diff';
import { CanvasError } from '../../../common/errors';
import { until } from '../../../common/events';
import { tell } from './notices';
import type { Review } from './reviews';
import { blobUri, readBlob, versionUri } from './versions';

/** Where the two sides of some changes come from. Only pending changes have a baseline that moves. */
export type Origin = 'pending' | 'checkpoint' | 'commit';

const OPENS_WITHIN_MS = 5000;

type Sides = [before: vscode.Uri | undefined, after: vscode.Uri | undefined];

const isLink = (entry?: Entry) => entry !== undefined && !isRegular(entry);

/** A change that lines cannot show, in words. */
export function describe({ before, after, binary, renamedFrom }: FileChange): string | undefined {
  if (before?.blob === after?.blob && before?.mode === after?.mode)
    return l10n.t('Renamed from {0}', renamedFrom ?? '');
  if (isLink(before) || isLink(after)) return undefined;
  if (before?.blob === after?.blob) return modeChange(after!);
  if (!binary) return undefined;
  if (!before) return l10n.t('A binary or very large file was added');
  return after ? l10n.t('A binary or very large file was changed') : l10n.t('A binary or very large file was deleted');
}

export const modeChange = ({ mode }: Entry) =>
  mode === '100755' ? l10n.t('Made executable') : l10n.t('No longer executable');

/** A link shows as its target's path, and is never followed. */
function sidesOf(review: Review, change: FileChange, origin: Origin, isCurrent: boolean): Sides {
  const { path, before, after, renamedFrom, binary } = change;
  const kind = origin === 'commit' ? origin : 'checkpoint';
  const stored = (entry?: Entry, name = path) => {
    if (!entry) return undefined;
    const { blob } = entry;
    if (!binary) return versionUri(review, path, { kind, blob }, name);
    const { ledger } = review.checkout;
    return blobUri(review.uriOf(name), blob, () => readBlob(ledger, kind, blob));
  };
  const editable = isCurrent && isRegular(after) && !review.view?.missing;
  const moves = origin === 'pending' && isRegular(before) && editable && !binary;
  return [
    moves ? versionUri(review, path, { kind: 'baseline' }, renamedFrom) : stored(before, renamedFrom),
    editable ? review.uriOf(path) : stored(after),
  ];
}

export const titleOf = (review: Review) => l10n.t('Review: {0}', review.name);

/** Whether the active tab is the multi-file diff of all its changes. */
export const isInOverview = (review: Review) =>
  tabsTitled(titleOf(review)).some((tab) => tab.isActive && tab.group.isActive);

const inOverview = new WeakMap<Review, Set<string>>();

/** The changes whose files were not yet among them when that diff was opened. */
export function unlisted(review: Review): FileChange[] {
  const listed = inOverview.get(review);
  return listed ? review.changes.filter(({ path }) => !listed.has(path)) : [];
}

/** The editor's multi-file diff. `outdated` names the files that have changed again since. */
export async function showChanges(
  review: Review,
  title: string,
  changes: FileChange[],
  origin: Origin,
  outdated?: Set<string>,
) {
  const resources = changes.map((change) => {
    const label = review.uriOf(change.path);
    const text = describe(change);
    if (!text)
      return [label, ...sidesOf(review, change, origin, origin === 'pending' || outdated?.has(change.path) === false)];
    const words = (said: string, name?: string) => versionUri(review, change.path, { kind: 'words', text: said }, name);
    return [label, change.before && words('', change.renamedFrom), words(text)];
  });
  if (title === titleOf(review)) inOverview.set(review, new Set(changes.map(({ path }) => path)));
  const earlier = tabsTitled(title);
  await vscode.commands.executeCommand('vscode.changes', title, resources);
  // That command returns before the tab is there.
  const opened = until(vscode.window.tabGroups.onDidChangeTabs, () =>
    tabsTitled(title).some((tab) => !earlier.includes(tab)),
  );
  await Promise.race([opened, sleep(OPENS_WITHIN_MS)]);
  const outlived = tabsTitled(title).filter((tab) => !tab.isDirty && !tab.isActive && earlier.includes(tab));
  await vscode.window.tabGroups.close(outlived, true);
}

/** The editor adds the number of files to the title. */
export function tabsTitled(title: string): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ label }) => label === title || label.replace(/ \([^(]*\)$/, '') === title);
}

export async function showChange(review: Review, change: FileChange, origin: Origin, isCurrent = origin === 'pending') {
  const [before, after] = sidesOf(review, change, origin, isCurrent);
  const name = posix.basename(change.path);
  const line = change.hunks.find((hunk) => hunk.kind === 'lines')?.after.start ?? 0;
  const options = { selection: new vscode.Range(line, 0, line, 0) };
  // An image has no empty form to compare with.
  if (change.binary && !(before && after)) return vscode.commands.executeCommand('vscode.open', before ?? after);
  const empty = versionUri(review, change.path, { kind: 'words', text: '' });
  const title = `${name} (${review.name})`;
  return vscode.commands.executeCommand('vscode.diff', before ?? empty, after ?? empty, title, options);
}

export interface Scope {
  turn?: number;
  path?: string;
}

/** What waits for review. When nothing does, what was kept and has not landed. */
export async function showReview(review: Review, { turn, path }: Scope = {}): Promise<unknown> {
  if (turn !== undefined) return showTurn(review, turn, path);
  const pending = review.changes.length > 0;
  const changes = pending ? review.changes : await review.checkout.unlanded(review.view);
  return show(review, titleOf(review), changes, {
    origin: pending ? 'pending' : 'checkpoint',
    outdated: new Set(),
    path,
  });
}

async function showTurn(review: Review, turn: number, path?: string): Promise<unknown> {
  const key = await review.conversation.turnKey(turn);
  const trees = key === undefined ? undefined : await review.checkout.turnTrees(key);
  if (!trees) throw new CanvasError('no-checkpoint', l10n.t('Turn {0} has no checkpoint.', turn));
  const { store } = review.checkout.ledger;
  const { baseline, now } = review.view!;
  const [changes, since] = await Promise.all([store.changes(trees.from, trees.to), store.changes(trees.to, now)]);
  const outdated = new Set(since.flatMap((change) => [change.path, change.renamedFrom ?? '']));
  const origin = trees.from === baseline && trees.to === now ? 'pending' : 'checkpoint';
  const title = l10n.t('Turn {0}: {1}', turn, review.name);
  return show(review, title, changes, { origin, outdated, path });
}

function show(
  review: Review,
  title: string,
  changes: FileChange[],
  how: { origin: Origin; outdated: Set<string>; path?: string },
) {
  const { origin, outdated, path } = how;
  const { shell, root } = review.checkout;
  const wanted =
    path && shell.path.isAbsolute(path) ? shell.path.relative(root, path).replaceAll(shell.path.sep, '/') : path;
  const change = changes.find((each) => each.path === wanted);
  if (change) return showChange(review, change, origin, !outdated.has(change.path));
  if (changes.length) return showChanges(review, title, changes, origin, outdated);
  return tell(l10n.t('There are no changes to review.'));
}
