import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { healthLook, isLive, moment, runLook, type Look } from '../../protocol/automation-words';
import type { AutomationTarget, Listed, Run } from '../../protocol/automations';
import type { Automations } from '../automations';
import { isSchedule } from '../trigger';

interface Row extends AutomationTarget {
  item: vscode.TreeItem;
  children: Row[];
}

export function automationsTree(automations: Automations): Disposable {
  const changes = new vscode.EventEmitter<void>();
  const provider: vscode.TreeDataProvider<Row> = {
    onDidChangeTreeData: changes.event,
    getTreeItem: ({ item }) => item,
    getChildren: async (row) => row?.children ?? (await automations.list(vscode.env.language)).map(automationRow),
  };
  return new Lifetime(
    changes,
    automations.overview.onDidChange(() => changes.fire()),
    vscode.window.registerTreeDataProvider('agentCanvas.automations', provider),
  );
}

const iconOf = ({ icon, color }: Look) => new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined);
const at = (time: number) => moment(time, vscode.env.language);
const openPage = (id: string) => ({ title: '', command: 'agentCanvas.openAutomations', arguments: [id] });

function automationRow({ id, name, when, health, nextRun, enabled, trigger, runs }: Listed): Row {
  const look = healthLook(health);
  const { Collapsed, None } = vscode.TreeItemCollapsibleState;
  const next = nextRun === undefined ? undefined : l10n.t('Next: {0}', at(nextRun));
  const item: vscode.TreeItem = {
    id,
    label: name,
    description: enabled ? (next ?? when) : l10n.t('Off'),
    tooltip: [name, look.label, when, next].filter(Boolean).join('\n'),
    accessibilityInformation: { label: [name, look.label, next ?? when].join(', ') },
    iconPath: iconOf(look),
    collapsibleState: runs.length > 0 ? Collapsed : None,
    contextValue: `automation ${enabled ? 'on' : 'off'} ${isSchedule(trigger) ? 'schedule' : 'webhook'}`,
    command: openPage(id),
  };
  return { automation: id, item, children: runs.map((run) => runRow(id, run)) };
}

function runRow(automation: string, { id, status, createdAt, detail, conversation }: Run): Row {
  const look = runLook(status);
  const item: vscode.TreeItem = {
    id,
    label: at(createdAt),
    description: [look.label, detail].filter(Boolean).join(' · '),
    tooltip: detail,
    iconPath: iconOf(look),
    contextValue: `automationRun ${isLive(status) ? 'live' : `ended ${status}`}`,
    command: conversation
      ? { title: '', command: 'agentCanvas.open', arguments: [conversation] }
      : openPage(automation),
  };
  return { automation, run: id, item, children: [] };
}
