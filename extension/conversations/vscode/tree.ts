import { setTimeout as sleep } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Backends } from '../../backends/backends';
import { coalesce } from '../../common/coalesce';
import { Lifetime } from '../../common/lifetime';
import { command } from '../../common/vscode/commands';
import type { Summary } from '../../protocol/conversation';
import { dollars, folderName, stageOf, stateOf } from '../../protocol/stages';
import type { Conversations } from '../conversations';
import { arrange, pickFilters, pickGrouping, USUAL, type Arrangement, type Group } from './arrangement';

/** Rows that a group shows before "Show more". */
const PAGE = 500;
/** The first drawing has only these, since the editor takes longer for a page than for all else at its start. */
const FIRST_SCREEN = 20;
const FIRST_SCREEN_MS = 500;
const REST_MS = 150;
const STORED = 'arrangement.1';

type Node =
  | { kind: 'group'; group: Group }
  | { kind: 'conversation'; conversation: string; summary: Summary; children: Node[] }
  | { kind: 'more'; group: Group };

/** What the tree shows of a summary. A change of anything else costs no redraw. */
const looks = (s?: Summary) =>
  s &&
  JSON.stringify([
    s.title,
    s.status,
    s.queued,
    s.pinned,
    s.archived,
    s.labels,
    s.changes,
    s.unlanded,
    s.stopped,
    s.request,
    s.status === 'working' || s.updatedAt,
  ]);

export class ConversationTree extends Lifetime implements vscode.TreeDataProvider<Node> {
  private readonly changes = this.add(new vscode.EventEmitter<void>());
  readonly onDidChangeTreeData = this.changes.event;
  readonly view: vscode.TreeView<Node>;
  private readonly expanded = new Set<string>();
  private page = FIRST_SCREEN;

  constructor(
    private readonly conversations: Conversations,
    private readonly backends: Backends,
    private readonly memory: vscode.Memento,
  ) {
    super();
    this.view = this.add(
      vscode.window.createTreeView('agentCanvas.conversations', { treeDataProvider: this, canSelectMany: true }),
    );
    this.add(conversations.onDidChange(({ current, previous }) => looks(current) !== looks(previous) && this.redraw()));
    this.add(conversations.overlaps.onDidChange(this.redraw));
    this.add(command('arrange', async () => this.rearrange(await pickGrouping(this.arrangement))));
    this.add(
      command('filter', async () => this.rearrange(await pickFilters(this.arrangement, conversations.summaries()))),
    );
    this.add(command('showMore', (group: string) => this.expanded.add(group) && this.redraw()));
  }

  async getChildren(node?: Node): Promise<Node[]> {
    if (node)
      return node.kind === 'group' ? this.rowsOf(node.group) : node.kind === 'conversation' ? node.children : [];
    await this.conversations.loaded;
    const summaries = this.conversations.summaries();
    const groups = arrange(summaries, this.arrangement);
    this.view.description = this.arrangement.only.length > 0 ? l10n.t('Filtered') : undefined;
    this.view.message =
      summaries.length > 0 && groups.length === 0
        ? l10n.t('All conversations are archived or filtered out.')
        : undefined;
    if (this.page < PAGE && groups.some(({ members }) => members.length > this.page)) void this.showWholePages();
    return groups.map((group) => ({ kind: 'group', group }));
  }

  getTreeItem(node: Node): vscode.TreeItem {
    if (node.kind === 'conversation') return this.itemOf(node.summary, node.children.length > 0);
    const { id, label, members } = node.group;
    if (node.kind === 'group') {
      return {
        id: `group:${id}`,
        label,
        description: String(members.length),
        collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      };
    }
    const title = l10n.t('Show {0} more', members.length - this.page);
    return { label: title, command: { title, command: 'agentCanvas.showMore', arguments: [id] } };
  }

  /** Made only on hover. It is plain text, since titles and commands come from agents. */
  resolveTreeItem(item: vscode.TreeItem, node: Node): vscode.TreeItem {
    if (node.kind !== 'conversation') return item;
    const s = this.conversations.get(node.conversation).summary;
    const overlaps = this.conversations.overlaps.of(s.id) ?? [];
    const tooltip = [
      s.title,
      [stateOf(s).name, s.request?.title ?? s.activity].filter(Boolean).join(': '),
      [s.agent, s.model, s.cost && dollars(s.cost)].filter(Boolean).join(' · '),
      s.directory,
      ...overlaps.map(({ title, paths }) => l10n.t('Would conflict with “{0}” in {1}', title, paths.join(', '))),
    ];
    return Object.assign(item, { tooltip: tooltip.join('\n') });
  }

  private get arrangement(): Arrangement {
    return this.memory.get(STORED, USUAL);
  }

  private async rearrange(arrangement?: Arrangement): Promise<void> {
    if (arrangement) await this.memory.update(STORED, arrangement);
    void this.redraw();
  }

  private async showWholePages(): Promise<void> {
    await sleep(FIRST_SCREEN_MS);
    this.page = PAGE;
    await this.redraw();
  }

  private readonly redraw = coalesce('Drawing the tree', async () => {
    this.changes.fire();
    await sleep(REST_MS);
  });

  /** A child sits under its parent where both are in the group, and is never hidden in another state's group. */
  private rowsOf(group: Group): Node[] {
    const shown = this.expanded.has(group.id) ? group.members : group.members.slice(0, this.page);
    const nodes = new Map(
      shown.map((summary) => [
        summary.id,
        { kind: 'conversation' as const, conversation: summary.id, summary, children: [] as Node[] },
      ]),
    );
    const top: Node[] = [];
    for (const node of nodes.values()) (nodes.get(node.summary.parent ?? '')?.children ?? top).push(node);
    return shown.length < group.members.length ? [...top, { kind: 'more', group }] : top;
  }

  private itemOf(summary: Summary, isParent: boolean): vscode.TreeItem {
    const { id, title, status, place, changes, pinned, archived, labels } = summary;
    const { name, icon, color } = stateOf(summary);
    const backend = this.backends.all().find((candidate) => candidate.id === summary.backend);
    const description = [
      this.conversations.overlaps.of(id) && `⚠ ${l10n.t('overlaps')}`,
      changes?.files && `+${changes.added} −${changes.removed}`,
      summary.agent,
      place !== 'folder' && summary.branch ? folderName(summary.branch) : folderName(summary.folder),
      backend?.kind === 'container' ? l10n.t('container') : backend?.kind !== 'managed' && backend?.name,
      ...labels.map((label) => `#${label}`),
    ]
      .filter(Boolean)
      .join(' · ');
    const glyph = pinned && stageOf(summary) === 'done' ? 'pinned' : icon === 'loading' ? 'loading~spin' : icon;
    return {
      id,
      label: title,
      description,
      iconPath: new vscode.ThemeIcon(glyph, color ? new vscode.ThemeColor(color) : undefined),
      contextValue: [
        'conversation',
        status,
        place,
        backend?.kind === 'cloud' && 'cloud',
        changes?.files && 'changed',
        summary.unlanded && 'unlanded',
        pinned && 'pinned',
        archived && 'archived',
      ]
        .filter(Boolean)
        .join(' '),
      collapsibleState: isParent ? vscode.TreeItemCollapsibleState.Expanded : vscode.TreeItemCollapsibleState.None,
      accessibilityInformation: { label: `${title}, ${name}, ${description}` },
      command: { title: l10n.t('Open'), command: 'agentCanvas.open', arguments: [id] },
    };
  }
}
