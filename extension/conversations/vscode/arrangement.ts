import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Summary } from '../../protocol/conversation';
import { folderName, inOrder, stageName, stageOf, STAGES, type Order } from '../../protocol/stages';

const DAY_MS = 86_400_000;

/** How the user has chosen to see the tree. */
export interface Arrangement {
  grouping: 'stage' | 'repository' | 'agent' | 'date';
  order: Order;
  archived: boolean;
  /** Filters, by `Filter.id`. A conversation must pass all of them. */
  only: string[];
}

export const USUAL: Arrangement = { grouping: 'stage', order: 'updated', archived: false, only: [] };

export interface Group {
  id: string;
  label: string;
  members: Summary[];
}

interface Filter {
  id: string;
  label: string;
  passes(summary: Summary): boolean;
}

function filtersFor(summaries: Summary[]): Filter[] {
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  const labels = [...new Set(summaries.flatMap((summary) => summary.labels))].sort();
  return [
    {
      id: 'workspace',
      label: l10n.t('In this workspace'),
      passes: (s) => folders.includes(s.folder) || folders.includes(s.directory),
    },
    { id: 'open', label: l10n.t('Not done'), passes: (s) => stageOf(s) !== 'done' },
    { id: 'recent', label: l10n.t('Active in the last 7 days'), passes: (s) => Date.now() - s.updatedAt < 7 * DAY_MS },
    { id: 'manual', label: l10n.t('Started by hand'), passes: (s) => !s.automation },
    { id: 'automated', label: l10n.t('Started by an automation'), passes: (s) => !!s.automation },
    ...labels.map((label) => ({
      id: `#${label}`,
      label: `#${label}`,
      passes: (s: Summary) => s.labels.includes(label),
    })),
  ];
}

function ageOf(time: number): string {
  const days = Math.ceil((new Date().setHours(0, 0, 0, 0) - time) / DAY_MS);
  if (days <= 1) return days <= 0 ? l10n.t('Today') : l10n.t('Yesterday');
  return days <= 7 ? l10n.t('Last 7 days') : l10n.t('Older');
}

export function arrange(summaries: Summary[], { grouping, order, archived, only }: Arrangement): Group[] {
  const filters = only.length > 0 ? filtersFor(summaries).filter(({ id }) => only.includes(id)) : [];
  const shown = summaries.filter(
    (summary) => (archived || !summary.archived) && filters.every((filter) => filter.passes(summary)),
  );
  shown.sort(inOrder(order));
  if (grouping === 'stage') {
    const byStage = Map.groupBy(shown, stageOf);
    return STAGES.flatMap((id) => (byStage.has(id) ? [{ id, label: stageName(id), members: byStage.get(id)! }] : []));
  }
  const keyOf = {
    repository: (s: Summary) => s.folder,
    agent: (s: Summary) => s.agent,
    date: (s: Summary) => ageOf(s.updatedAt),
  }[grouping];
  return Array.from(Map.groupBy(shown, keyOf), ([id, members]) => ({
    id,
    label: grouping === 'repository' ? folderName(id) : id,
    members,
  }));
}

export async function pickGrouping(current: Arrangement): Promise<Arrangement | undefined> {
  const choice = (label: string, change: Partial<Arrangement>) => {
    const chosen = Object.entries(change).every(([key, value]) => current[key as keyof Arrangement] === value);
    return { label, iconPath: new vscode.ThemeIcon(chosen ? 'check' : 'blank'), change };
  };
  const heading = (label: string) => ({ label, kind: vscode.QuickPickItemKind.Separator, change: {} });
  const picked = await vscode.window.showQuickPick(
    [
      heading(l10n.t('Group')),
      choice(l10n.t('Group by state'), { grouping: 'stage' }),
      choice(l10n.t('Group by repository'), { grouping: 'repository' }),
      choice(l10n.t('Group by agent'), { grouping: 'agent' }),
      choice(l10n.t('Group by date'), { grouping: 'date' }),
      heading(l10n.t('Sort')),
      choice(l10n.t('Sort by last activity'), { order: 'updated' }),
      choice(l10n.t('Sort by start'), { order: 'created' }),
      choice(l10n.t('Sort by title'), { order: 'title' }),
    ],
    { placeHolder: l10n.t('Group and sort conversations') },
  );
  return picked && { ...current, ...picked.change };
}

export async function pickFilters(current: Arrangement, summaries: Summary[]): Promise<Arrangement | undefined> {
  const archived = { id: '', label: l10n.t('Include archived'), picked: current.archived };
  const filters = filtersFor(summaries).map(({ id, label }) => ({ id, label, picked: current.only.includes(id) }));
  const picked = await vscode.window.showQuickPick([archived, ...filters], {
    canPickMany: true,
    placeHolder: l10n.t('Show only conversations that are…'),
  });
  return (
    picked && { ...current, archived: picked.includes(archived), only: picked.map(({ id }) => id).filter(Boolean) }
  );
}
